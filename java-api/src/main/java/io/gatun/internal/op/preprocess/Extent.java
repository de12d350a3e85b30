package io.gatun.internal.op.preprocess;

import io.gatun.ops.Preprocess.Size;

/**
 * One axis of a picture in its frame.
 *
 * @param scale the resized length over the source's, unless a resize was given a factor; only OpenCV's filter uses it
 * @param offset where the resized picture starts in the frame; negative where it is cropped
 */
public record Extent(boolean vertical, long source, long resized, double scale, long offset, long frame) {
    /** Both axes of a picture in its frame. */
    public record Pair(Extent rows, Extent columns) {
        Size source() {
            return new Size(rows.source, columns.source);
        }

        Size frame() {
            return new Size(rows.frame, columns.frame);
        }

        boolean keepsSize() {
            return rows.source == rows.resized && columns.source == columns.resized;
        }
    }

    /** The first index of the resized picture that the frame shows. */
    long firstVisible() {
        return Math.max(-offset, 0);
    }

    /** The frame's elements that come before the picture. */
    long margin() {
        return Math.max(offset, 0);
    }

    long visible() {
        return Math.min(resized - firstVisible(), frame - margin());
    }
}
