package io.gatun.internal.op.preprocess;

import io.gatun.ops.Preprocess;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The way between a recipe and its planner from outside their package. {@link Preprocess} sets it when it is loaded. */
public abstract class Recipes {
    private static volatile @Nullable Recipes instance;

    public static void set(Recipes recipes) {
        instance = recipes;
    }

    /** For a caller that holds a recipe. */
    public static Recipes get() {
        return Objects.requireNonNull(instance);
    }

    public abstract PreprocessPlanner planner(Preprocess recipe);

    public abstract Preprocess recipe(PreprocessPlanner planner);
}
