package io.gatun.internal.op.preprocess;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Hands the planner inside the API's recipe, which the internals may not name, to Gatun's other modules. */
public abstract class RecipeAccessor {
    private static volatile @Nullable RecipeAccessor installed;

    /** The recipe's class calls this as it is initialised. */
    public final void install() {
        if (installed != null) {
            throw new IllegalStateException("the accessor is already set");
        }
        installed = this;
    }

    public static PreprocessPlanner plannerOf(Object recipe) {
        return Objects.requireNonNull(installed).open(recipe);
    }

    protected abstract PreprocessPlanner open(Object recipe);
}
