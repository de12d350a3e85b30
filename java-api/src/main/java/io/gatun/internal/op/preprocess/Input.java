package io.gatun.internal.op.preprocess;

import io.gatun.DType;
import io.gatun.internal.op.resize.Pictures;
import io.gatun.internal.op.resize.Pictures.Axis;
import io.gatun.internal.plan.Checks;
import io.gatun.internal.plan.Layout;
import io.gatun.ops.Preprocess.Size;
import java.util.ArrayList;
import java.util.List;

/**
 * One picture in the operands, or {@code count} evenly spaced ones.
 *
 * @param planes Y, U and V of a video frame; or else the one plane that has all the {@code channels}
 */
record Input(List<Plane> planes, long count, Size size, Axis channels) {
    /** An offset in an operand, and the strides between pictures, rows and columns. */
    record Plane(int operand, long offset, long picture, long row, long column) {
        Plane movedBy(long distance) {
            return new Plane(operand, offset + distance, picture, row, column);
        }

        Plane transposed() {
            return new Plane(operand, offset, picture, column, row);
        }
    }

    static Input of(int operand, long offset, Pictures pictures) {
        Axis rows = pictures.rows();
        Axis columns = pictures.columns();
        return new Input(
                List.of(new Plane(operand, offset, pictures.batch().stride(), rows.stride(), columns.stride())),
                pictures.batch().size(),
                new Size(rows.size(), columns.size()),
                pictures.channels());
    }

    /** Checks HWC pictures or one NHWC batch, and returns them without their alpha. */
    static List<Input> ofPictures(List<Layout> operands) {
        boolean batch = operands.size() == 1 && operands.getFirst().rank() == 4;
        int rank = batch ? 4 : 3;
        List<Input> inputs = new ArrayList<>();
        for (Layout in : operands) {
            String role = batch ? "preprocess's batch" : "preprocess's picture " + inputs.size();
            Checks.requireType(role, in, List.of(DType.U8));
            if (in.rank() != rank || in.size(rank - 1) < 1 || in.size(rank - 1) > 4) {
                throw new IllegalArgumentException(
                        role + " is " + in + "; expected HWC pictures or one NHWC batch, with 1 to 4 channels");
            }
            if (in.size(rank - 3) == 0 || in.size(rank - 2) == 0) {
                throw new IllegalArgumentException(role + " is " + in + "; expected a height and width of 1 or more");
            }
            Pictures all = Pictures.of(in, true);
            int colours = all.channels().size() < Arrangement.COLOURS ? 1 : Arrangement.COLOURS;
            Axis channels = new Axis(colours, all.channels().stride());
            inputs.add(of(inputs.size(), 0, new Pictures(all.batch(), channels, all.rows(), all.columns())));
        }
        return inputs;
    }

    /** Returns the picture of which this is the region that starts at a row and a column. */
    Input around(long top, long left, Size whole) {
        Plane plane = planes.getFirst();
        return new Input(List.of(plane.movedBy(-top * plane.row - left * plane.column)), count, whole, channels);
    }
}
