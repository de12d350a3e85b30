package io.gatun.internal.op.resize.fixed;

import io.gatun.internal.geometry.Cut;
import io.gatun.internal.geometry.Extent;
import io.gatun.internal.geometry.Projection;
import io.gatun.internal.plan.Argument;
import io.gatun.internal.plan.Plan;
import io.gatun.internal.plan.Struct;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;

/** The {@code values} of {@code job.cl}, any warps and boxes, and then the jobs. They share a table, as each costs an upload. */
final class JobTable {
    /** The numbers in a {@code Job}. */
    static final int JOB_LONGS = 67;

    private static final int JOB_BYTES = JOB_LONGS * Long.BYTES;
    private static final int VALUES_BYTES = 4 * FixedLaunches.VALUES * Integer.BYTES;

    /** No entry is larger than a box's two axes. */
    private static final int ENTRY_BYTES = 64;

    private ByteBuffer bytes = Argument.Value.allocate(VALUES_BYTES).position(VALUES_BYTES);

    /** Adds a {@code Warp} for each cut, and returns where they start, in ints. The fill has a byte for each channel. */
    int addWarps(List<Cut> cuts, int fill) {
        int start = makeRoom(cuts.size());
        for (Cut cut : cuts) {
            Projection warp = Projection.shift((double) cut.columns().firstVisible(), (double)
                            cut.rows().firstVisible())
                    .then(Objects.requireNonNull(cut.warp()));
            int x = Math.clamp((long) warp.x(0, 0), 0, cut.read().width() - 1);
            int y = Math.clamp((long) warp.y(0, 0), 0, cut.read().height() - 1);
            Projection near = warp.then(Projection.shift(-x, -y));
            for (double entry : new double[] {
                near.a(), near.b(), near.c(), near.d(), near.e(), near.f(), near.g(), near.h(), near.i()
            }) {
                bytes.putFloat((float) entry);
            }
            bytes.putInt(x).putInt(y).putInt(fill);
        }
        return start;
    }

    /** Likewise adds the two {@code BoxAxis} of each cut. */
    int addBoxes(List<Cut> cuts, int radius) {
        int start = makeRoom(cuts.size());
        for (Cut cut : cuts) {
            addAxis(cut.columns(), radius);
            addAxis(cut.rows(), radius);
        }
        return start;
    }

    /** The index that the first job will have. */
    int firstJob() {
        return Math.ceilDiv(bytes.position(), JOB_BYTES);
    }

    Argument addTo(Plan.Builder plan, List<Struct> jobs, int[] values) {
        ByteBuffer all = Argument.Value.allocate(Math.multiplyExact(firstJob() + jobs.size(), JOB_BYTES));
        all.put(0, bytes, 0, bytes.position()).asIntBuffer().put(values);
        return plan.table(all.position(firstJob() * JOB_BYTES), jobs);
    }

    private void addAxis(Extent extent, int radius) {
        int first = (int) extent.margin();
        bytes.putDouble(extent.start()).putDouble(extent.step()).putInt((int) extent.offset());
        bytes.putInt(first).putInt(first + (int) extent.visible()).putInt(radius);
    }

    private int makeRoom(int entries) {
        int needed = Math.addExact(bytes.position(), Math.multiplyExact(entries, ENTRY_BYTES));
        if (needed > bytes.capacity()) {
            bytes = Argument.Value.allocate(Math.max(needed, 2 * bytes.position()))
                    .put(bytes.flip());
        }
        return bytes.position() / Integer.BYTES;
    }
}
