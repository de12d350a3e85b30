package io.gatun.internal.geometry;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** The one cut of each region of a picture. A recipe treats a box or a shape with corners as it would a picture of that size. */
public final class RegionCuts {
    private final Size picture;
    private final List<Outline> regions;
    private final List<Spot> spots;
    private final List<Cut> cuts = new ArrayList<>();

    public RegionCuts(Recipe recipe, Size picture, List<Outline> regions, double radius) {
        if (recipe.tiles() != null) {
            throw new IllegalArgumentException("each region fills one frame; expected a recipe without tiles");
        }
        Sizing.requireSides(picture);
        this.picture = picture;
        this.regions = regions;
        List<Subject> subjects = new ArrayList<>();
        List<Size> resized = new ArrayList<>();
        for (Outline region : regions) {
            subjects.add(naming(subjects.size(), () -> subjectOf(region, recipe, radius)));
            Size size = subjects.getLast().size();
            resized.add(region.spansFrame() ? size : recipe.sizing().resized(size));
        }
        spots = recipe.spots(resized);
        for (Outline region : regions) {
            Subject subject = subjects.get(cuts.size());
            Spot spot = spots.get(cuts.size());
            cuts.add(naming(
                    cuts.size(),
                    () -> subject.stage() == null ? region.cut(picture, spot, radius) : subject.cut(spot)));
        }
    }

    public List<Cut> cuts() {
        return cuts;
    }

    /** Returns the way from a region's frame to the picture, in the coordinates in which the region was given. */
    public Projection back(int index) {
        Outline region = regions.get(index);
        Cut cut = cuts.get(index);
        Spot spot = spots.get(index);
        // Between pixels' edges, up to the frame that the region itself was cut into.
        Projection back = Projection.shift((double) -spot.left(), (double) -spot.top());
        if (cut.stage() == null) {
            return back.then(region.toPicture(spot.resized()));
        }
        back = back.then(toSource(cut));
        for (Cut stage = cut.stage(); stage.stage() != null; stage = stage.stage()) {
            back = back.then(Projection.shift((double) -stage.columns().offset(), (double)
                            -stage.rows().offset()))
                    .then(toSource(stage));
        }
        return back.recentred(region.firstCentre() - 0.5).then(region.toPicture(region.size()));
    }

    private static Projection toSource(Cut cut) {
        Projection warp = cut.warp();
        return warp != null
                ? warp.recentred(0.5)
                : Projection.scaling(cut.columns().step(), cut.rows().step());
    }

    /** Only a recipe that prepares pictures needs the region as a stage of its own. */
    private Subject subjectOf(Outline region, Recipe recipe, double radius) {
        if (region.spansFrame()) {
            Size frame = recipe.constantFrame();
            if (frame == null) {
                throw new IllegalArgumentException("expected a recipe with a frame of one size for it");
            }
            return new Subject(frame, null, radius);
        }
        Size size = region.size();
        return recipe.preparation().equals(Recipe.Preparation.NONE)
                ? new Subject(size, null, radius)
                : recipe.prepared(new Subject(size, region.cut(picture, Spot.filling(size), radius), radius));
    }

    private <T> T naming(int index, Supplier<T> work) {
        try {
            return work.get();
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "region " + index + " is " + regions.get(index) + "; " + e.getMessage(), e);
        }
    }
}
