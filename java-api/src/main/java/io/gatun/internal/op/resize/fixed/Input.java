package io.gatun.internal.op.resize.fixed;

import io.gatun.internal.geometry.Rectangle;
import io.gatun.internal.geometry.Size;
import io.gatun.internal.op.resize.Pictures;
import io.gatun.internal.op.resize.Pictures.Axis;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One picture in the operands, or {@code count} evenly spaced ones.
 *
 * @param planes Y, U and V of a video frame; or else the one plane that has all the {@code channels}
 * @param held the only part of it that is in memory, or null for all
 */
public record Input(
        List<Plane> planes,
        long count,
        Size size,
        Axis channels,
        @Nullable Rectangle held) {
    /** An offset in an operand, and the strides between pictures, rows and columns. */
    public record Plane(int operand, long offset, long picture, long row, long column) {
        public Plane movedBy(long distance) {
            return new Plane(operand, offset + distance, picture, row, column);
        }

        Plane transposed() {
            return new Plane(operand, offset, picture, column, row);
        }
    }

    public static Input of(int operand, long offset, Pictures pictures) {
        Axis rows = pictures.rows();
        Axis columns = pictures.columns();
        return new Input(
                List.of(new Plane(operand, offset, pictures.batch().stride(), rows.stride(), columns.stride())),
                pictures.batch().size(),
                new Size(rows.size(), columns.size()),
                pictures.channels(),
                null);
    }

    /** Returns the picture of which these pixels are a part. */
    public Input around(Rectangle part, Size whole) {
        Plane plane = planes.getFirst();
        long skipped = part.top() * plane.row + part.left() * plane.column;
        return new Input(List.of(plane.movedBy(-skipped)), count, whole, channels, part);
    }

    /** Returns one of the pictures, {@code times} over. */
    public Input repeated(long picture, long times) {
        List<Plane> same = new ArrayList<>();
        for (Plane plane : planes) {
            same.add(new Plane(plane.operand, plane.offset + picture * plane.picture, 0, plane.row, plane.column));
        }
        return new Input(same, times, size, channels, held);
    }

    /** A kernel checks no bounds. */
    public void requireHolds(Rectangle read) {
        if (held != null && !held.union(read).equals(held)) {
            throw new IllegalStateException("the input holds " + held + ", and not all of " + read);
        }
    }
}
