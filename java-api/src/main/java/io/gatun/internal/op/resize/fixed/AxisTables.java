package io.gatun.internal.op.resize.fixed;

import io.gatun.internal.geometry.Extent;
import io.gatun.internal.op.resize.Preset;
import io.gatun.internal.plan.Argument;
import io.gatun.internal.plan.Limits;
import io.gatun.internal.plan.Plan;
import io.gatun.internal.plan.Struct;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;

/** The tables of a plan's axes, in one buffer. Axes that are alike share one. */
final class AxisTables {
    private static final long MAX_BYTES = 1L << 30;

    /** A GPU loads weights in aligned fours. */
    private static final int ALIGNMENT = 4;

    /** An axis, the inputs that it reads, and its table, which starts {@code at} ints into the buffer. */
    record Entry(Extent extent, int lowest, int inputs, AxisTaps.Table table, long at) {
        Struct pass(long firstGroup, long groupsPerPicture) {
            return new Struct("Pass")
                    .put("first_group", firstGroup)
                    .put("groups_per_picture", groupsPerPicture)
                    .put("inputs", inputs)
                    .put("outputs", extent.visible())
                    .put("taps", table.taps())
                    .put("table", at)
                    .put("steps", table.steps())
                    .put("digits", table.digits())
                    .put("shift", table.shift())
                    .put("margin", extent.margin())
                    .put("frame", extent.frame());
        }
    }

    private final Preset method;
    private final Limits limits;

    private final int alignment;
    private final Map<Extent, Entry> entries = new HashMap<>();

    private long words;

    AxisTables(Preset method, Limits limits, boolean video) {
        this.method = method;
        this.limits = limits;

        // Starting at an even pixel of a video frame keeps each with its sample of colour.
        alignment = video ? 2 : 1;
    }

    Entry of(Extent extent) {
        Entry entry = entries.get(extent);
        if (entry == null) {
            AxisTaps taps = AxisTaps.of(method, extent, alignment);
            entry = new Entry(extent, taps.lowest(), taps.inputs(), taps.table(limits.cooperative()), words);
            entries.put(extent, entry);
            words += Math.ceilDiv((long) entry.table.words().length, ALIGNMENT) * ALIGNMENT;
            if (words * Integer.BYTES > MAX_BYTES) {
                throw new IllegalArgumentException("the weights for " + entries.size() + " different picture sides pass"
                        + " the limit of " + MAX_BYTES + " bytes: use smaller batches");
            }
        }
        return entry;
    }

    boolean isEmpty() {
        return entries.isEmpty();
    }

    Argument addTo(Plan.Builder plan) {

        ByteBuffer bytes = Argument.Value.allocate((int) words * Integer.BYTES);
        for (Entry entry : entries.values()) {
            bytes.asIntBuffer().put((int) entry.at, entry.table.words());
        }
        return plan.table(bytes);
    }
}
