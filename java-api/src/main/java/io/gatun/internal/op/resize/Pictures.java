package io.gatun.internal.op.resize;

import io.gatun.internal.plan.Layout;

/** A tensor of rank 2 to 4 as a batch of pictures, whatever the order of its axes. */
public record Pictures(Axis batch, Axis channels, Axis rows, Axis columns) {
    /** A length and a stride in elements, which is 0 where the length is 1. */
    public record Axis(long size, long stride) {
        static final Axis SINGLE = new Axis(1, 0);

        private static Axis of(Layout layout, int axis) {
            return axis < 0 || layout.size(axis) == 1 ? SINGLE : new Axis(layout.size(axis), layout.stride(axis));
        }

        /** The distance from the first element to the last. */
        public long reach() {
            return (size - 1) * stride;
        }
    }

    public static Pictures of(Layout layout, boolean channelsLast) {
        int rows = rowAxis(layout, channelsLast);
        return new Pictures(
                Axis.of(layout, layout.rank() - 4),
                Axis.of(layout, channelAxis(layout, channelsLast)),
                Axis.of(layout, rows),
                Axis.of(layout, rows + 1));
    }

    /** Returns the height's axis; the width's is the next. */
    static int rowAxis(Layout layout, boolean channelsLast) {
        return layout.rank() - (channelsLast && layout.rank() > 2 ? 3 : 2);
    }

    /** Returns -1 where there is none. */
    static int channelAxis(Layout layout, boolean channelsLast) {
        return layout.rank() - (channelsLast && layout.rank() > 2 ? 1 : 3);
    }

    public Pictures transposed() {
        return new Pictures(batch, channels, columns, rows);
    }
}
