package io.gatun.internal.runtime;

import io.gatun.internal.driver.Kernel;
import io.gatun.internal.memory.Allocator;
import io.gatun.internal.memory.View;
import io.gatun.internal.plan.Checks;
import io.gatun.internal.plan.Launch;
import io.gatun.internal.plan.Layout;
import io.gatun.internal.plan.Limits;
import io.gatun.internal.plan.Plan;
import io.gatun.internal.plan.Planner;
import io.gatun.internal.plan.Range;
import io.gatun.internal.program.KernelCache;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A context's recently used plans, so that a repeated call checks, plans and builds nothing. Finding a plan takes no
 * lock, and in a steady state writes nothing.
 */
final class PlanCache {
    static final int MAX_PLANS = 512;
    private static final long MAX_TABLE_BYTES = 32 << 20;

    private final Limits limits;
    private final KernelCache kernels;
    private final Allocator allocator;
    private final Map<Key, Prepared> plans = new ConcurrentHashMap<>();

    /** The keys, in the order in which eviction looks at them. This and the count are guarded by the monitor. */
    private final ArrayDeque<Key> order = new ArrayDeque<>();

    private long tableBytes;

    PlanCache(Limits limits, KernelCache kernels, Allocator allocator) {
        this.limits = limits;
        this.kernels = kernels;
        this.allocator = allocator;
    }

    /** Returns the plan for the inputs and the output that follows them, after checking them if it is new. */
    Prepared get(Planner planner, View[] operands) {
        if (!planner.recurs()) {
            return once(planner, operands);
        }
        Prepared prepared = plans.get(new Key(planner, operands));
        if (prepared == null) {
            Layout[] layouts = layouts(operands);
            prepared = prepare(planner, List.of(layouts));
            for (Prepared evicted : add(new Key(planner, layouts), prepared)) {
                evicted.retire(allocator);
            }
        } else if (!prepared.used) {
            prepared.used = true;
        }
        return prepared;
    }

    /** Returns a plan that is not kept, and so keeps no tables. */
    Prepared once(Planner planner, View[] operands) {
        Prepared prepared = prepare(planner, List.of(layouts(operands)));
        prepared.retire(allocator);
        return prepared;
    }

    /** The device memory that the tables hold. */
    long uploadedBytes() {
        long bytes = 0;
        for (Prepared prepared : plans.values()) {
            bytes += prepared.uploadedBytes();
        }
        return bytes;
    }

    /** Gives back the tables that no run holds; a plan uploads them again when it next runs. */
    void releaseTables() {
        for (Prepared prepared : plans.values()) {
            prepared.keep(null, allocator);
        }
    }

    static Layout[] layouts(View[] operands) {
        Layout[] layouts = new Layout[operands.length];
        for (int i = 0; i < layouts.length; i++) {
            layouts[i] = operands[i].layout();
        }
        return layouts;
    }

    /** Returns the plans that do not stay: the oldest unused ones, or this one if another thread was quicker. */
    private synchronized List<Prepared> add(Key key, Prepared prepared) {
        if (plans.putIfAbsent(key, prepared) != null) {
            return List.of(prepared);
        }
        tableBytes += prepared.tableBytes();
        List<Prepared> evicted = new ArrayList<>();
        for (int spared = 0; !order.isEmpty() && (order.size() >= MAX_PLANS || tableBytes > MAX_TABLE_BYTES); ) {
            Key oldest = order.removeFirst();
            Prepared candidate = Objects.requireNonNull(plans.get(oldest));
            if (candidate.used && spared++ < MAX_PLANS) {
                candidate.used = false;
                order.addLast(oldest);
            } else {
                plans.remove(oldest);
                tableBytes -= candidate.tableBytes();
                evicted.add(candidate);
            }
        }
        order.addLast(key);
        return evicted;
    }

    private Prepared prepare(Planner planner, List<Layout> operands) {
        List<Layout> inputs = operands.subList(0, operands.size() - 1);
        Layout out = operands.getLast();
        Checks.requireOutput(planner.operatorName() + "'s output", out, planner.result(inputs));
        return prepare(planner, inputs, out, limits);
    }

    private Prepared prepare(Planner planner, List<Layout> inputs, Layout out, Limits within) {
        Plan.Builder builder = new Plan.Builder();
        if (out.count() > 0) {
            planner.plan(inputs, out, within, builder);
        }
        Plan plan = builder.build();
        Kernel[] built = new Kernel[plan.steps().size()];
        for (int i = 0; i < built.length; i++) {
            Launch launch = plan.steps().get(i);
            Kernel kernel = kernels.keep(launch.kernel());
            built[i] = kernel;
            // A kernel that needs many registers may allow smaller groups than its device does.
            int most = Math.clamp(kernel.maxGroupSize, 1, within.maxGroupSize());
            Range range = launch.range();
            if (range.groupX() * range.groupY() * range.groupZ() > most && most < within.maxGroupSize()) {
                Limits smaller = new Limits(
                        within.cooperative(), within.computeUnits(), most, within.localBytes(), within.fp64());
                return prepare(planner, inputs, out, smaller);
            }
        }
        return new Prepared(plan, built);
    }

    /** A kept key has layouts, which hold no tensor alive. One for looking up has the views, which saves an array. */
    private static final class Key {
        private final Planner planner;
        private final Object[] operands;

        Key(Planner planner, Object[] layoutsOrViews) {
            this.planner = planner;
            operands = layoutsOrViews;
        }

        private Layout layout(int index) {
            return operands[index] instanceof View view ? view.layout() : (Layout) operands[index];
        }

        @Override
        public boolean equals(@Nullable Object other) {
            if (!(other instanceof Key that) || operands.length != that.operands.length) {
                return false;
            }
            for (int i = 0; i < operands.length; i++) {
                if (!layout(i).equals(that.layout(i))) {
                    return false;
                }
            }
            return planner.equals(that.planner);
        }

        @Override
        public int hashCode() {
            int hash = planner.hashCode();
            for (int i = 0; i < operands.length; i++) {
                hash = 31 * hash + layout(i).hashCode();
            }
            return hash;
        }
    }
}
