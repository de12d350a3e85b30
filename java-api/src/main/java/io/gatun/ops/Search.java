package io.gatun.ops;

import io.gatun.internal.op.search.SearchPlanner;
import io.gatun.internal.op.search.SearchPlanner.Metric;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** The options of {@link Ops#search}: how a row is scored, and how many to find. It is an immutable value. */
public final class Search implements Serializable {
    private static final long serialVersionUID = 1;

    /** The score and the count. */
    final SearchPlanner planner;

    private Search(Metric metric, int k) {
        planner = new SearchPlanner(metric, k);
    }

    /**
     * {@return options that score a row by its dot product with the query}
     *
     * @param k how many rows to find for each query, from 1 to 1024
     */
    public static Search dot(int k) {
        return new Search(Metric.DOT, k);
    }

    /**
     * {@return options that score a row by the cosine of its angle to the query, which is 0 where either is zero}
     *
     * @param k how many rows to find for each query, from 1 to 1024
     */
    public static Search cosine(int k) {
        return new Search(Metric.COSINE, k);
    }

    /**
     * {@return options that score a row by its Euclidean distance from the query, so that the least comes first}
     *
     * @param k how many rows to find for each query, from 1 to 1024
     */
    public static Search euclidean(int k) {
        return new Search(Metric.EUCLIDEAN, k);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Search that && planner.equals(that.planner);
    }

    @Override
    public int hashCode() {
        return planner.hashCode();
    }

    @Override
    public String toString() {
        return planner.toString();
    }
}
