package io.gatun.internal.geometry;

import io.gatun.internal.geometry.Recipe.Anchor;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Cuts a picture into several frames. The order of each rule's floating-point operations is that of transformers.
 *
 * @param least the fewest tiles, or for pan and scan a crop's shortest side
 * @param ratio the aspect ratio from which pan and scan crops
 * @param canvases those among which LEAST_WASTE chooses
 */
public record TileRule(Kind kind, int least, int most, double ratio, List<Size> canvases) implements Serializable {
    public static final int MAX_TILES = 4096;

    public enum Kind {
        LEAST_WASTE,
        NEAREST_ASPECT,
        LEAST_SCALING,
        COVER,
        PAN_AND_SCAN
    }

    public TileRule {
        if (least < 1
                || most < 1
                || most > MAX_TILES
                || (least > most && kind != Kind.PAN_AND_SCAN)
                || Double.isNaN(ratio)) {
            throw new IllegalArgumentException("cannot cut tiles by " + kind + " of " + least + " and " + most
                    + ": expected numbers of 1 or more, the fewest tiles first, and at most " + MAX_TILES);
        }
        if (kind == Kind.LEAST_WASTE && canvases.isEmpty()) {
            throw new IllegalArgumentException("there are no canvases; expected 1 or more");
        }
    }

    /** Returns the tiles down and across. */
    Size grid(Size picture, Size tile) {
        Size grid = switch (kind) {
            case LEAST_WASTE -> leastWaste(picture, tile);
            case NEAREST_ASPECT -> nearestAspect(picture, tile);
            case LEAST_SCALING -> leastScaling(picture, tile);
            case COVER -> cover(picture, tile);
            case PAN_AND_SCAN -> panAndScan(picture);
        };
        if (grid.pixels() > MAX_TILES) {
            throw new IllegalArgumentException(
                    "a picture of " + picture + " would have " + grid + " tiles; the limit is " + MAX_TILES);
        }
        return grid;
    }

    List<Cut> cuts(Subject picture, Size tile, Recipe recipe) {
        Size size = picture.size();
        Size grid = grid(size, tile);
        Size canvas = canvas(grid, tile);
        Subject subject = kind == Kind.COVER ? picture.placed(Spot.filling(canvas)) : picture;
        Spot spot = switch (kind) {
            case LEAST_WASTE -> Spot.anchored(fitted(size, canvas, true), Anchor.CENTER_DOWN, canvas);
            case LEAST_SCALING -> {
                Size room = new Size(
                        Math.clamp(size.height(), tile.height(), canvas.height()),
                        Math.clamp(size.width(), tile.width(), canvas.width()));
                yield Spot.anchored(fitted(size, room, false), Anchor.TOP_LEFT, canvas);
            }
            case NEAREST_ASPECT, COVER, PAN_AND_SCAN -> Spot.filling(canvas);
        };
        List<Cut> cuts = new ArrayList<>();
        for (long row = 0; row < grid.height(); row++) {
            for (long column = 0; column < grid.width(); column++) {
                cuts.add(
                        kind == Kind.PAN_AND_SCAN
                                ? recipe.cut(picture.placed(crop(size, grid, row, column)))
                                : subject.cut(spot.inTile(row, column, tile)));
            }
        }
        if (kind == Kind.LEAST_WASTE || (kind != Kind.LEAST_SCALING && cuts.size() > 1)) {
            cuts.add(kind == Kind.LEAST_WASTE || kind == Kind.PAN_AND_SCAN ? 0 : cuts.size(), recipe.cut(subject));
        }
        return cuts;
    }

    private static Size canvas(Size grid, Size tile) {
        return new Size(grid.height() * tile.height(), grid.width() * tile.width());
    }

    private static double scale(Size picture, Size canvas) {
        return Math.min((double) canvas.height() / picture.height(), (double) canvas.width() / picture.width());
    }

    private static Size fitted(Size picture, Size room, boolean roundsUp) {
        double scale = scale(picture, room);
        boolean fillsWidth = scale < (double) room.height() / picture.height();
        double other = (fillsWidth ? picture.height() : picture.width()) * scale;
        long side =
                Math.clamp((long) (roundsUp ? Math.ceil(other) : other), 1, fillsWidth ? room.height() : room.width());
        return fillsWidth ? new Size(side, room.width()) : new Size(room.height(), side);
    }

    private Size leastWaste(Size picture, Size tile) {
        Comparator<Size> mostShown = Comparator.comparingLong(canvas -> {
            double scale = scale(picture, canvas);
            return -Math.min(
                    ((long) (picture.height() * scale)) * ((long) (picture.width() * scale)), picture.pixels());
        });
        for (Size canvas : canvases) {
            if (Math.min(canvas.height(), canvas.width()) < 1
                    || canvas.height() % tile.height() + canvas.width() % tile.width() != 0) {
                throw new IllegalArgumentException("a canvas is " + canvas + "; expected whole tiles of " + tile);
            }
        }
        Size best =
                canvases.stream().min(mostShown.thenComparingLong(Size::pixels)).orElseThrow();
        return new Size(best.height() / tile.height(), best.width() / tile.width());
    }

    private Size nearestAspect(Size picture, Size tile) {
        Size best = new Size(1, 1);
        double nearest = Double.POSITIVE_INFINITY;
        for (Size grid : grids().stream()
                .sorted(Comparator.comparingLong(Size::pixels).thenComparingLong(Size::width))
                .toList()) {
            double distance =
                    Math.abs((double) picture.width() / picture.height() - (double) grid.width() / grid.height());
            if (distance < nearest || (distance == nearest && picture.pixels() > 0.5 * tile.pixels() * grid.pixels())) {
                nearest = distance;
                best = grid;
            }
        }
        return best;
    }

    /** The least enlargement if there is one, or else the least reduction. */
    private Size leastScaling(Size picture, Size tile) {
        Comparator<Size> byScale = Comparator.<Size, Boolean>comparing(grid -> scale(picture, canvas(grid, tile)) < 1)
                .thenComparingDouble(grid -> {
                    double scale = scale(picture, canvas(grid, tile));
                    return scale < 1 ? -scale : scale;
                });
        return grids().stream().min(byScale.thenComparingLong(Size::pixels)).orElseThrow();
    }

    private List<Size> grids() {
        List<Size> grids = new ArrayList<>();
        for (int rows = 1; rows <= most; rows++) {
            for (int columns = Math.ceilDiv(least, rows); rows * columns <= most; columns++) {
                grids.add(new Size(rows, columns));
            }
        }
        return grids;
    }

    private static Size cover(Size picture, Size tile) {
        double aspect = (double) picture.width() / picture.height();
        long rows = Math.ceilDiv(picture.height(), tile.height());
        long columns = Math.ceilDiv(picture.width(), tile.width());
        return picture.width() >= picture.height()
                ? new Size(Math.max(Math.ceilDiv((long) (columns * tile.width() / aspect), tile.height()), 1), columns)
                : new Size(rows, Math.max(Math.ceilDiv((long) (rows * tile.height() * aspect), tile.width()), 1));
    }

    private Size panAndScan(Size picture) {
        long longer = Math.max(picture.height(), picture.width());
        long shorter = Math.min(picture.height(), picture.width());
        double aspect = (double) longer / shorter;
        long crops = Math.min(Math.max(Math.min((long) (aspect + 0.5), longer / least), 2), most);
        long side = Math.ceilDiv(longer, crops);
        crops = aspect < ratio || Math.min(side, shorter) < least ? 1 : Math.ceilDiv(longer, side);
        return picture.width() >= picture.height() ? new Size(1, crops) : new Size(crops, 1);
    }

    private static Spot crop(Size picture, Size grid, long row, long column) {
        long height = Math.ceilDiv(picture.height(), grid.height());
        long width = Math.ceilDiv(picture.width(), grid.width());
        Size frame = new Size(
                Math.min(height, picture.height() - row * height), Math.min(width, picture.width() - column * width));
        return new Spot(picture, -row * height, -column * width, frame);
    }
}
