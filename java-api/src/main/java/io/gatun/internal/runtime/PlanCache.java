package io.gatun.internal.runtime;

import io.gatun.internal.driver.Buffer;
import io.gatun.internal.memory.Allocator;
import io.gatun.internal.memory.View;
import io.gatun.internal.plan.Layout;
import io.gatun.internal.plan.Limits;
import io.gatun.internal.plan.Plan;
import io.gatun.internal.plan.Planner;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A context's most recently used plans, so that a repeated call checks and plans nothing. It needs the lock. */
final class PlanCache {
    static final int MAX_PLANS = 512;
    private static final long MAX_TABLE_BYTES = 32 << 20;

    private final Limits limits;
    private final Allocator allocator;
    private final LinkedHashMap<Key, Prepared> plans = new LinkedHashMap<>(16, 0.75f, true);

    /** Reused for look-ups, which therefore allocate nothing. */
    private final Key probe = new Key();

    private long tableBytes;

    PlanCache(Limits limits, Allocator allocator) {
        this.limits = limits;
        this.allocator = allocator;
    }

    /** Returns the plan for the inputs and the output that follows them, after checking them if it is new. */
    Prepared get(Planner planner, View[] operands) {
        Prepared prepared = plans.get(probe.set(planner, operands));
        if (prepared == null) {
            prepared = new Prepared(plan(planner, operands));
            plans.put(new Key().set(planner, operands), prepared);
            tableBytes += prepared.tableBytes();
            while (plans.size() > MAX_PLANS || (tableBytes > MAX_TABLE_BYTES && plans.size() > 1)) {
                Prepared oldest = plans.pollFirstEntry().getValue();
                tableBytes -= oldest.tableBytes();
                Prepared.giveBack(oldest.tables, allocator);
            }
        }
        return prepared;
    }

    /** The device memory that the tables hold. */
    long uploadedBytes() {
        long bytes = 0;
        for (Prepared prepared : plans.values()) {
            for (Buffer table : prepared.tables) {
                bytes += table == null ? 0 : table.form.bytes();
            }
        }
        return bytes;
    }

    /** Gives back the tables of every plan but the one that is running; a plan uploads them again when it next runs. */
    void releaseTables(@Nullable Prepared running) {
        for (Prepared prepared : plans.values()) {
            if (prepared != running) {
                Prepared.giveBack(prepared.tables, allocator);
            }
        }
    }

    static List<Layout> layouts(View[] operands, int count) {
        List<Layout> layouts = new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            layouts.add(operands[i].layout());
        }
        return layouts;
    }

    private Plan plan(Planner planner, View[] operands) {
        List<Layout> inputs = layouts(operands, operands.length - 1);
        Layout expected = planner.result(inputs);
        Layout out = operands[inputs.size()].layout();
        if (out.type() != expected.type() || !Arrays.equals(out.shape(), expected.shape())) {
            throw new IllegalArgumentException(
                    planner.operatorName() + "'s output is " + out + "; expected " + expected);
        }
        Plan.Builder plan = new Plan.Builder();
        if (out.count() > 0) {
            planner.plan(inputs, out, limits, plan);
        }
        return plan.build();
    }

    private static final class Key {
        private Object planner = "";
        private Layout[] layouts = new Layout[0];
        private int count;
        private int hash;

        Key set(Planner newPlanner, View[] operands) {
            planner = newPlanner;
            count = operands.length;
            if (layouts.length < count) {
                layouts = new Layout[count];
            }
            hash = planner.hashCode();
            for (int i = 0; i < count; i++) {
                layouts[i] = operands[i].layout();
                hash = 31 * hash + layouts[i].hashCode();
            }
            return this;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Key that
                    && planner.equals(that.planner)
                    && Arrays.equals(layouts, 0, count, that.layouts, 0, that.count);
        }

        @Override
        public int hashCode() {
            return hash;
        }
    }
}
