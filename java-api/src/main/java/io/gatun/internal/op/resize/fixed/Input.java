package io.gatun.internal.op.resize.fixed;

import io.gatun.internal.geometry.Cut;
import io.gatun.internal.geometry.Rectangle;
import io.gatun.internal.geometry.Size;
import io.gatun.internal.op.resize.Pictures;
import io.gatun.internal.op.resize.Pictures.Axis;
import java.util.List;

/**
 * One picture in the operands, or {@code count} evenly spaced ones.
 *
 * @param planes Y, U and V of a video frame; or else the one plane that has all the {@code channels}
 */
public record Input(List<Plane> planes, long count, Size size, Axis channels) {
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
                pictures.channels());
    }

    /** Returns the picture of a cut, of which these pixels are the part {@code held}. */
    public Input around(Rectangle held, Cut cut) {
        Plane plane = planes.getFirst();
        long skipped = held.top() * plane.row + held.left() * plane.column;
        return new Input(
                List.of(plane.movedBy(-skipped)),
                count,
                new Size(cut.rows().source(), cut.columns().source()),
                channels);
    }
}
