package io.gatun.ops;

import io.gatun.internal.geometry.Size;
import io.gatun.internal.geometry.TileRule;
import io.gatun.internal.geometry.TileRule.Kind;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a {@link Preprocess} cuts each picture into several frames, which follow one another in the result, row by row. The
 * overview is the one frame that the recipe would give without tiles. A picture has at most 4096 tiles. Instances are
 * immutable.
 */
public final class Tiles implements Serializable {
    private static final long serialVersionUID = 1;

    /** Everything that was set. */
    final TileRule rule;

    private Tiles(Kind kind, int least, int most, double ratio, List<Size> canvases) {
        rule = new TileRule(kind, least, most, ratio, canvases);
    }

    /**
     * {@return LLaVA-NeXT's rule: the overview, then the tiles of the canvas that shows the most of the picture} The picture
     * keeps its aspect ratio, in the canvas's centre. Of equal canvases, the smallest is taken.
     *
     * @param canvases the sizes to choose from, each a whole number of frames
     */
    public static Tiles leastWaste(List<Preprocess.Size> canvases) {
        return new Tiles(
                Kind.LEAST_WASTE,
                1,
                1,
                0,
                canvases.stream().map(Preprocess.Size::internal).toList());
    }

    /**
     * {@return InternVL's rule: the picture is stretched over the grid whose aspect ratio is nearest to its own} The
     * overview follows, unless there is only one tile.
     *
     * @param least the fewest tiles
     * @param most the most tiles
     */
    public static Tiles nearestAspect(int least, int most) {
        return new Tiles(Kind.NEAREST_ASPECT, least, most, 0, List.of());
    }

    /**
     * {@return Mllama's rule: the smallest grid that holds the picture, or else the one that shrinks it least} The picture
     * keeps its aspect ratio, in the top left corner. There is no overview.
     *
     * @param most the most tiles
     */
    public static Tiles leastScaling(int most) {
        return new Tiles(Kind.LEAST_SCALING, 1, most, 0, List.of());
    }

    /**
     * {@return Idefics3's rule: the picture is stretched to the next whole number of tiles} The overview of that follows,
     * unless there is only one tile. Bound the picture first, with {@link SizeRule#then}.
     */
    public static Tiles cover() {
        return new Tiles(Kind.COVER, 1, 1, 0, List.of());
    }

    /**
     * {@return Gemma 3's rule: the overview, then nearly square crops along a wide or tall picture} The recipe treats each
     * crop as a picture.
     *
     * @param shortestSide a picture whose crops would be smaller gets none
     * @param most the most crops
     * @param leastRatio a picture whose longer side is less than this times its shorter one gets none
     */
    public static Tiles panAndScan(int shortestSide, int most, double leastRatio) {
        return new Tiles(Kind.PAN_AND_SCAN, shortestSide, most, leastRatio, List.of());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Tiles that && rule.equals(that.rule);
    }

    @Override
    public int hashCode() {
        return rule.toString().hashCode();
    }

    @Override
    public String toString() {
        return rule.toString();
    }
}
