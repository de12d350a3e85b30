package io.gatun.internal.op.resize.fixed;

import io.gatun.internal.geometry.Cut;
import io.gatun.internal.geometry.Projection;
import io.gatun.internal.plan.Argument;
import io.gatun.internal.plan.Plan;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** The table of {@code warp.cl}, with a {@code Warp} for each cut. */
final class Warps {
    private static final int BYTES = 12 * Integer.BYTES;

    private final List<Cut> cuts = new ArrayList<>();
    private final List<Integer> fills = new ArrayList<>();

    /** Returns the cut's number. The fill has a byte for each channel of the input. */
    int add(Cut cut, int fill) {
        cuts.add(cut);
        fills.add(fill);
        return cuts.size() - 1;
    }

    boolean isEmpty() {
        return cuts.isEmpty();
    }

    Argument addTo(Plan.Builder plan) {
        ByteBuffer bytes = Argument.Value.allocate(Math.multiplyExact(cuts.size(), BYTES));
        for (int i = 0; i < cuts.size(); i++) {
            Cut cut = cuts.get(i);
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
            bytes.putInt(x).putInt(y).putInt(fills.get(i));
        }
        return plan.table(bytes);
    }
}
