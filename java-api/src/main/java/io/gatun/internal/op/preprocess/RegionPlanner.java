package io.gatun.internal.op.preprocess;

import io.gatun.internal.geometry.Cut;
import io.gatun.internal.geometry.Outline;
import io.gatun.internal.geometry.RegionCuts;
import io.gatun.internal.op.resize.fixed.Input;
import io.gatun.internal.plan.Layout;
import io.gatun.internal.plan.Limits;
import io.gatun.internal.plan.Plan;
import io.gatun.internal.plan.Planner;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Plans one call that preprocesses regions of a picture. Regions differ in every call, so the plan is not kept. */
public final class RegionPlanner implements Planner {
    private final PreprocessPlanner recipe;
    private final List<Outline> regions;
    private @Nullable List<Cut> cuts;

    public RegionPlanner(PreprocessPlanner recipe, List<Outline> regions) {
        this.recipe = recipe;
        this.regions = regions;
    }

    @Override
    public String operatorName() {
        return "preprocess";
    }

    @Override
    public boolean recurs() {
        return false;
    }

    @Override
    public Layout result(List<Layout> inputs) {
        List<Cut> all = cuts(picture(inputs));
        boolean hasFrame = recipe.recipe().constantFrame() != null;
        return Layout.dense(
                recipe.arrangement().type(), hasFrame ? recipe.shape(all.size()) : recipe.shape(List.of(all), 1));
    }

    @Override
    public void plan(List<Layout> inputs, Layout out, Limits limits, Plan.Builder plan) {
        Input picture = picture(inputs);
        CutLaunches launches = new CutLaunches(recipe, inputs.size(), out, limits, plan, true);
        launches.add(picture, cuts(picture), 0);
        launches.finish();
        plan.allowJoinedInputs();
    }

    private Input picture(List<Layout> inputs) {
        List<Input> pictures = recipe.pictures(inputs);
        if (pictures.size() != 1 || pictures.getFirst().count() != 1) {
            throw new IllegalArgumentException("the regions' picture is " + inputs + "; expected one picture or frame");
        }
        return pictures.getFirst();
    }

    private List<Cut> cuts(Input picture) {
        if (cuts == null) {
            List<Cut> all = new RegionCuts(recipe.recipe(), picture.size(), regions, recipe.radius()).cuts();
            for (int index = 0; index < all.size(); index++) {
                recipe.requireWithinLimits(all.get(index), "region", index, picture.size());
            }
            cuts = all;
        }
        return cuts;
    }
}
