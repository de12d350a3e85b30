package io.gatun.internal.op.preprocess;

import io.gatun.DType;
import io.gatun.internal.op.preprocess.Input.Plane;
import io.gatun.internal.op.resize.Sampling;
import io.gatun.internal.plan.Argument;
import io.gatun.internal.plan.Limits;
import io.gatun.internal.plan.Plan;
import io.gatun.internal.plan.Range;
import io.gatun.internal.plan.Struct;
import io.gatun.internal.plan.Tables;
import io.gatun.ops.Resize;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Collects the jobs of {@code job.cl}, in the order of their operands, and adds the launches that do them all. */
public final class FixedLaunches {
    /** The tensors that a launch takes as arguments, within the 1024 bytes of parameters that every device allows. */
    public static final int SOURCES = 32;

    /** Pillow shrinks the height first in a picture more than this many times as tall as wide. */
    private static final int TALL = 100;

    /** The jobs that one launch takes. Each round uses the same scratch memory. */
    private static final class Round {
        final int firstOperand;
        final Form.Packing packing;
        final List<Struct> jobs = new ArrayList<>();
        int operands;
        long acrossGroups;
        long downGroups;
        long rowElements;

        Round(int firstOperand, Form.Packing packing) {
            this.firstOperand = firstOperand;
            this.packing = packing;
        }
    }

    private final boolean blends;
    private final boolean turnsTallPictures;
    private final Struct matrix;
    private final Form form;
    private final AxisTables tables;
    private final List<Round> rounds = new ArrayList<>();

    /** The rounds that take more jobs, whose operands count from {@link #firstOperand}. */
    private final Map<Form.Packing, Round> open = new HashMap<>();

    private int firstOperand;
    private long scratchElements;

    FixedLaunches(Resize.Method method, @Nullable VideoFormat video, Limits limits) {
        blends = method == Resize.Method.OPENCV_LINEAR;
        turnsTallPictures = Sampling.of(method).library() == Sampling.Library.PILLOW;
        matrix = VideoFormat.matrix(video);
        form = Form.of(limits, video != null);
        tables = new AxisTables(method, limits.cooperative(), video != null);
    }

    /** Returns the picture of which {@code region} is exactly what is read. */
    Input around(Input region, Extent.Pair extents) {
        AxisTables.Entry rows = tables.of(extents.rows());
        AxisTables.Entry columns = tables.of(extents.columns());
        if (region.size().height() != rows.inputs() || region.size().width() != columns.inputs()) {
            throw new IllegalArgumentException("preprocess got a region of " + region.size() + "; expected "
                    + rows.inputs() + "x" + columns.inputs());
        }
        return region.around(rows.lowest(), columns.lowest(), extents.source());
    }

    /**
     * Adds a job on up to 4 channels.
     *
     * @param picks for each channel of {@code out}, the channel of {@code in} that it takes
     */
    void add(Input in, Target out, Extent.Pair extents, int... picks) {
        Extent rows = extents.rows();
        boolean turned = turnsTallPictures
                && rows.source() > TALL * extents.columns().source()
                && rows.resized() < rows.source();
        Target to = turned ? out.transposed() : out;
        AxisTables.Entry across = tables.of(turned ? rows : extents.columns());
        AxisTables.Entry down = tables.of(turned ? extents.columns() : rows);
        Plane first = turned ? in.planes().getFirst().transposed() : in.planes().getFirst();
        long span = (down.inputs() - 1L) * first.row()
                + (across.inputs() - 1L) * first.column()
                + in.channels().reach()
                + 1;
        Round round = roundFor(in, blends ? Form.Packing.ANY : form.packing(in, first, span));

        List<Struct> planes = new ArrayList<>();
        for (Plane stored : in.planes()) {
            Plane plane = turned ? stored.transposed() : stored;
            long skipped = down.lowest() * plane.row() + across.lowest() * plane.column();
            planes.add(struct(plane.movedBy(planes.isEmpty() ? skipped : skipped / 2), round));
        }
        long groupsAcross = form.groupsAcross(down.inputs(), across.extent());
        long groupsDown = form.groupsDown(down.extent(), across.extent());
        long rowStride = form.rowStride(across.extent(), in.channels().size());
        long rowElements = form.rows(down.inputs()) * rowStride;
        round.jobs.add(new Struct("Job")
                .put(
                        "passes",
                        List.of(across.pass(round.acrossGroups, groupsAcross), down.pass(round.downGroups, groupsDown)))
                .put("planes", List.of(planes.getFirst(), planes.get(planes.size() / 2), planes.getLast()))
                .put("matrix", matrix)
                .put("in_channel", in.channels().stride())
                .put("channels", in.channels().size())
                .put("span", span)
                .put("rows_offset", round.rowElements)
                .put("rows_picture", rowElements)
                .put("rows_stride", rowStride)
                .put("out_offset", to.offset())
                .put("out_picture", to.picture())
                .put("out_rows", to.rows().struct())
                .put("out_columns", to.columns().struct())
                .put("repeats", to.repeats().size())
                .put("out_repeat", to.repeats().stride())
                .put("out_channel", to.channel())
                .put("out_channels", picks.length)
                .put("picks", shifts(picks)));
        round.acrossGroups += in.count() * groupsAcross;
        round.downGroups += in.count() * groupsDown;
        round.rowElements += in.count() * rowElements;
        scratchElements = Math.max(scratchElements, round.rowElements);
    }

    private Round roundFor(Input in, Form.Packing packing) {
        int last = in.planes().getLast().operand();
        if (last - firstOperand >= SOURCES) {
            firstOperand = in.planes().getFirst().operand();
            open.clear();
        }
        Round round = open.get(packing);
        if (round == null) {
            round = new Round(firstOperand, packing);
            open.put(packing, round);
            rounds.add(round);
        }
        round.operands = last - firstOperand + 1;
        return round;
    }

    private static Struct struct(Plane plane, Round round) {
        return new Struct("InPlane")
                .put("source", plane.operand() - round.firstOperand)
                .put("offset", plane.offset())
                .put("picture", plane.picture())
                .put("line", plane.row())
                .put("pixel", plane.column());
    }

    private static long shifts(int[] picks) {
        long shifts = 0;
        for (int channel = 0; channel < picks.length; channel++) {
            shifts |= ((long) Byte.SIZE * picks[channel]) << (Byte.SIZE * channel);
        }
        return shifts;
    }

    /**
     * Adds the launches, whose output is the operand after the inputs.
     *
     * @param values the bits for each channel's 256 levels and its margin; a U8 output with no margins needs none
     */
    void addTo(Plan.Builder plan, int inputs, DType outputType, int... values) {
        List<Struct> jobs = new ArrayList<>();
        for (Round round : rounds) {
            jobs.addAll(round.jobs);
        }
        Argument jobTable = plan.table(jobs);
        Argument weights = tables.addTo(plan);
        List<Argument> output = List.of(
                values.length == 0 ? jobTable : Tables.ints(plan, values.length, i -> values[i]),
                Argument.Value.ofInt(outputType.byteSize()),
                new Argument.Operand(inputs));
        List<Argument> rows = blends ? List.of() : List.of(plan.scratch(scratchElements * form.elementBytes()));
        int firstJob = 0;
        for (Round round : rounds) {
            List<Argument> sources = new ArrayList<>();
            for (int source = 0; source < SOURCES; source++) {
                sources.add(new Argument.Operand(round.firstOperand + Math.min(source, round.operands - 1)));
            }
            List<Argument> work =
                    List.of(jobTable, Argument.Value.ofInt(firstJob), Argument.Value.ofInt(round.jobs.size()), weights);
            firstJob += round.jobs.size();
            if (blends) {
                launch(plan, round, Form.BLEND, round.downGroups, List.of(sources, work, output));
            } else {
                launch(plan, round, Form.ACROSS, round.acrossGroups, List.of(sources, work, rows));
                launch(plan, round, Form.DOWN, round.downGroups, List.of(rows, work, output));
            }
        }
    }

    private void launch(Plan.Builder plan, Round round, String kernel, long groups, List<List<Argument>> parts) {
        List<Argument> arguments = new ArrayList<>();
        for (List<Argument> part : parts) {
            arguments.addAll(part);
        }
        form.variant(kernel, round.packing).launch(plan, Range.ofGroups(groups, form.groupSize(kernel)), arguments);
    }
}
