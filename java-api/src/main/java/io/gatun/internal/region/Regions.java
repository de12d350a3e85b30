package io.gatun.internal.region;

import io.gatun.DType;
import io.gatun.internal.op.preprocess.AxisTaps;
import io.gatun.internal.op.preprocess.Extent;
import io.gatun.internal.op.preprocess.PreprocessPlanner;
import io.gatun.internal.op.preprocess.Recipes;
import io.gatun.ops.Preprocess;
import io.gatun.ops.Preprocess.Size;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The regions of pictures that a recipe reads, and the recipe that takes those regions in the pictures' place. */
public final class Regions {
    /** A rectangle of a picture's pixels. */
    public record Region(int top, int left, int height, int width) {}

    private record Known(Preprocess recipe, Size picture, Region region) {}

    /** Pictures come in runs of one size, and finding a region builds the filter's tables. */
    private static volatile @Nullable Known last;

    private Regions() {}

    public static DType resultType(Preprocess recipe) {
        return Recipes.get().planner(recipe).arrangement().type();
    }

    /**
     * Returns all that a recipe reads of a picture, in any batch.
     *
     * @throws IllegalArgumentException if the recipe would refuse a picture of that size
     */
    public static Region read(Preprocess recipe, Size picture) {
        Known known = last;
        if (known == null || !known.picture.equals(picture) || !known.recipe.equals(recipe)) {
            known = new Known(recipe, picture, find(recipe, picture));
            last = known;
        }
        return known.region;
    }

    private static Region find(Preprocess recipe, Size picture) {
        PreprocessPlanner planner = Recipes.get().planner(recipe);
        Extent.Pair placed = planner.place(List.of(picture)).getFirst();
        AxisTaps rows = AxisTaps.of(planner.filter(), placed.rows(), 1);
        AxisTaps columns = AxisTaps.of(planner.filter(), placed.columns(), 1);
        return new Region(rows.lowest(), columns.lowest(), rows.inputs(), columns.inputs());
    }

    /**
     * Returns a recipe whose inputs are exactly the {@link #read} regions of pictures {@code from} up to {@code to} of a
     * batch, as a list of HWC tensors. Its result is their slice, on axis 0, of the whole batch's result, and its
     * {@code shape(batch.subList(from, to))} is that slice's shape.
     */
    public static Preprocess recipeFor(Preprocess recipe, List<Size> batch, int from, int to) {
        return Recipes.get().recipe(Recipes.get().planner(recipe).forRegions(batch, from, to));
    }
}
