package io.gatun.internal.op.search;

import io.gatun.DType;
import io.gatun.internal.op.elementwise.ConvertPlanner;
import io.gatun.internal.op.reduce.AxisList;
import io.gatun.internal.op.reduce.NormalizePlanner;
import io.gatun.internal.plan.Argument;
import io.gatun.internal.plan.Checks;
import io.gatun.internal.plan.KernelTensor;
import io.gatun.internal.plan.Layout;
import io.gatun.internal.plan.Limits;
import io.gatun.internal.plan.Plan;
import io.gatun.internal.plan.Planner;
import io.gatun.internal.plan.Range;
import io.gatun.internal.plan.Struct;
import io.gatun.internal.plan.Variant;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Plans {@code Ops.search}. Its operands are the corpus, the queries, any mask, the row numbers and the scores. */
public record SearchPlanner(Metric metric, int k) implements Planner, Serializable {
    public enum Metric {
        DOT,
        COSINE,
        EUCLIDEAN
    }

    /** A GPU merges two lists of this many keys in 16 KB of local memory. */
    public static final int MAX_K = 1024;

    /** A key has 32 bits for the row. */
    private static final long MAX_ROWS = (1L << 32) - 1;

    /** Sums along a row are not compensated. */
    private static final long MAX_WIDTH = 1 << 16;

    private static final List<DType> TYPES = List.of(DType.F16, DType.F32);
    private static final int MERGE_GROUP = 256;

    public SearchPlanner {
        if (k < 1 || k > MAX_K) {
            throw new IllegalArgumentException("search's k is " + k + "; expected 1 to " + MAX_K);
        }
    }

    @Override
    public String operatorName() {
        return "search";
    }

    @Override
    public int outputs() {
        return 2;
    }

    /** Checks what a search reads, and returns the layout of its scores. */
    public Layout scores(List<Layout> read) {
        Layout corpus = read.get(0);
        Layout queries = read.get(1);
        Checks.requireType("search's corpus", corpus, TYPES);
        Checks.requireType("search's tensor of queries", queries, TYPES);
        if (corpus.rank() != 2 || queries.rank() != 2 || corpus.size(1) != queries.size(1)) {
            throw new IllegalArgumentException("search got the corpus " + corpus + " and the queries " + queries
                    + "; expected the shapes [N, D] and [Q, D], with the same width D");
        }
        if (corpus.size(0) > MAX_ROWS || corpus.size(1) > MAX_WIDTH) {
            throw new IllegalArgumentException("search's corpus is " + corpus + "; the limits are " + MAX_ROWS
                    + " rows and a width of " + MAX_WIDTH);
        }
        if (read.size() > 2) {
            Layout mask = read.get(2);
            Checks.requireType("search's mask", mask, Checks.INTEGERS);
            if (mask.rank() != 1 || mask.size(0) != corpus.size(0)) {
                throw new IllegalArgumentException("search's mask is " + mask + "; expected the shape ["
                        + corpus.size(0) + "], one value for each row of the corpus " + corpus);
            }
        }
        return Layout.dense(DType.F32, queries.size(0), k);
    }

    @Override
    public Layout result(List<Layout> inputs) {
        Layout scores = scores(inputs.subList(0, inputs.size() - 1));
        Checks.requireOutput("search's output for the rows", inputs.getLast(), Layout.dense(DType.I64, scores.shape()));
        return scores;
    }

    @Override
    public void plan(List<Layout> inputs, Layout out, Limits limits, Plan.Builder plan) {
        Layout staged = Layout.dense(DType.F32, inputs.get(1).shape());
        Argument.Scratch queries = plan.scratch(staged.spanBytes());
        if (staged.count() > 0) {
            KernelTensor dense = KernelTensor.scratch(queries, staged);
            ConvertPlanner.add(KernelTensor.operand(1, inputs.get(1)), dense, limits, plan);
            if (metric == Metric.COSINE) {
                new NormalizePlanner(AxisList.of(1), 0, 0).add(dense, null, dense, limits, plan);
            }
        }
        ScanLaunch scan = new ScanLaunch(this, inputs.getFirst(), out.size(0), limits);
        Argument lists = scan.add(queries, inputs.size() > 3 ? inputs.get(2) : null, plan);

        Layout rows = inputs.getLast();
        Struct geometry = new Struct("MatchGeometry")
                .put("k", k)
                .put("lists", scan.parts.lists())
                .put("distances", metric == Metric.EUCLIDEAN ? 1 : 0)
                .put("scores_query", out.stride(0))
                .put("scores_rank", out.stride(1))
                .put("rows_query", rows.stride(0))
                .put("rows_rank", rows.stride(1));
        List<Argument> arguments = new ArrayList<>(List.of(
                lists,
                new Argument.Operand(inputs.size()),
                new Argument.Operand(inputs.size() - 1),
                plan.value(geometry, false)));
        if (limits.cooperative()) {
            arguments.add(new Argument.Local(2L * k * Long.BYTES));
        }
        String name = limits.cooperative() ? "merge_gpu" : "merge_cpu";
        new Variant(limits, "search/" + name + ".cl", "search_" + name)
                .types(DType.F32, DType.F32)
                .launch(plan, Range.ofGroups(out.size(0), limits.groupSize(MERGE_GROUP)), arguments);
    }

    @Override
    public String toString() {
        return "Search." + metric.name().toLowerCase(Locale.ROOT) + "(" + k + ")";
    }
}
