package io.gatun.imageio;

import io.gatun.Context;
import io.gatun.Tensor;
import io.gatun.internal.memory.View;
import io.gatun.internal.op.preprocess.PreprocessPlanner;
import io.gatun.internal.op.preprocess.RecipeAccessor;
import io.gatun.internal.runtime.Accessor;
import io.gatun.internal.runtime.Engine;
import io.gatun.ops.Preprocess;

/** Goes between the core's API and its internals. */
final class Handles {
    private Handles() {}

    static Engine engine(Context context) {
        return Accessor.<Context, Tensor, Object>get().engine(context);
    }

    static Tensor tensor(Context context, View view) {
        return Accessor.<Context, Tensor, Object>get().tensor(context, view);
    }

    static PreprocessPlanner planner(Preprocess recipe) {
        if (!recipe.takesRgb()) {
            throw new IllegalArgumentException(
                    "picture files are decoded to RGB; expected a recipe without fromBgr() or from(Yuv)");
        }
        return RecipeAccessor.plannerOf(recipe);
    }
}
