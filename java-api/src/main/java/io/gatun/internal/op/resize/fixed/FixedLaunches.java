package io.gatun.internal.op.resize.fixed;

import io.gatun.internal.geometry.Cut;
import io.gatun.internal.geometry.Extent;
import io.gatun.internal.geometry.Rectangle;
import io.gatun.internal.op.resize.Preset;
import io.gatun.internal.op.resize.Sampling;
import io.gatun.internal.op.resize.fixed.Input.Plane;
import io.gatun.internal.plan.Argument;
import io.gatun.internal.plan.KernelTensor;
import io.gatun.internal.plan.Limits;
import io.gatun.internal.plan.Plan;
import io.gatun.internal.plan.Range;
import io.gatun.internal.plan.Struct;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Collects the jobs of {@code job.cl}, in the order of their operands, and adds the launches that do them all. */
public final class FixedLaunches {
    /** The tensors that a launch takes as arguments, within the 1024 bytes of parameters that every device allows. */
    public static final int SOURCES = 32;

    /** The ints that each channel has in the {@code values} of {@code job.cl}. */
    public static final int VALUES = 261;

    /** The sources of jobs that read the plan's operands. */
    public static final IntFunction<List<Argument>> OPERANDS = new IntFunction<>() {
        // A lambda would delay the first result, as it links.
        @Override
        public List<Argument> apply(int operand) {
            return List.of(new Argument.Operand(operand));
        }
    };

    /** Pillow shrinks the height first in a picture more than this many times as tall as wide. */
    public static final int TALL = 100;

    /** The jobs that one launch takes. Each batch uses the same scratch memory. */
    private static final class JobBatch {
        final int firstOperand;
        final Tiling.Packing packing;
        final List<Struct> jobs = new ArrayList<>();
        int operands;
        long acrossGroups;
        long downGroups;
        long rowElements;

        JobBatch(int firstOperand, Tiling.Packing packing) {
            this.firstOperand = firstOperand;
            this.packing = packing;
        }
    }

    private final Preset method;
    private final boolean blends;
    private final boolean turnsTallPictures;
    private final boolean hasBoxes;
    private final Struct matrix;
    private final Tiling tiling;
    private final boolean halvesLines;
    private final AxisTables tables;
    private final JobTable table = new JobTable();
    private final List<JobBatch> batches = new ArrayList<>();

    /** The batches that take more jobs, whose operands count from {@link #firstOperand}. */
    private final Map<Tiling.Packing, JobBatch> open = new HashMap<>();

    private int firstOperand;
    private long scratchElements;

    /**
     * How the samples of video frames give colours.
     *
     * @param factors of Y, of V in red, of U and V in green, and of U in blue
     * @param halvesLines whether each sample of U and V serves two lines
     */
    public record Video(int black, List<Double> factors, boolean halvesLines) {
        private static final Video NONE = new Video(0, List.of(0.0, 0.0, 0.0, 0.0, 0.0), true);

        private Struct struct() {
            Struct matrix = new Struct("YuvMatrix").put("black", black);
            List<String> names = List.of("luma", "red_v", "green_u", "green_v", "blue_u");
            for (int i = 0; i < names.size(); i++) {
                matrix.put(names.get(i), Math.round(factors.get(i) * (1 << 20)));
            }
            return matrix.put("line_shift", halvesLines ? 1 : 0);
        }
    }

    public FixedLaunches(Preset method, @Nullable Video video, Limits limits, boolean usedOnce) {
        this.method = method;
        blends = method == Preset.OPENCV_LINEAR;
        turnsTallPictures = method.library == Sampling.Library.PILLOW;
        matrix = (video == null ? Video.NONE : video).struct();
        halvesLines = video == null || video.halvesLines;
        tiling = Tiling.of(limits, video != null);
        tables = new AxisTables(method, limits, video != null);
        // Lanczos needs a sine, which no two devices round alike.
        hasBoxes =
                usedOnce && tiling.hasBoxes() && (method == Preset.PILLOW_BILINEAR || method == Preset.PILLOW_BICUBIC);
    }

    /**
     * Adds a job on up to 4 channels.
     *
     * @param picks for each channel of {@code out}, the channel of {@code in} that it takes
     */
    public void add(Input in, Target out, Extent rows, Extent columns, int... picks) {
        boolean turned = turns(rows, columns);
        AxisTables.Entry lines = tables.of(rows);
        AxisTables.Entry pixels = tables.of(columns);
        in.requireHolds(Rectangle.at(lines.lowest(), pixels.lowest(), lines.inputs(), pixels.inputs()));
        addJob(
                in,
                turned ? out.transposed() : out,
                turned ? lines : pixels,
                turned ? pixels : lines,
                turned,
                null,
                picks);
    }

    /** Whether a cut may go to {@link #addBoxes}. */
    public boolean isBox(Cut cut) {
        return hasBoxes
                && cut.warp() == null
                && !turns(cut.rows(), cut.columns())
                && 2
                                        * method.filter.radius
                                        * Math.max(
                                                cut.rows().step(), cut.columns().step())
                                + 2
                        <= Tiling.BOX_TAPS;
    }

    /** Adds one job for boxes in one picture, whose frames have one size and follow one another. */
    public void addBoxes(Input in, Target out, List<Cut> cuts, int... picks) {
        in.requireHolds(
                Rectangle.at(0, 0, (int) in.size().height(), (int) in.size().width()));
        int first = table.addBoxes(cuts, (int) method.filter.radius);
        Cut frame = Cut.copyOf(cuts.getFirst().frame());
        addJob(
                in.repeated(0, cuts.size()),
                out,
                new AxisTables.Entry(frame.columns(), 0, (int) in.size().width(), AxisTaps.Table.NONE, first),
                new AxisTables.Entry(frame.rows(), 0, (int) in.size().height(), AxisTaps.Table.NONE, first),
                false,
                Tiling.Packing.BOXED,
                picks);
    }

    /**
     * Adds one job for warps of one picture that differ only in their matrices, and whose frames follow one another.
     *
     * @param fill a byte for each channel of {@code in}
     */
    public void addWarps(Input in, Target out, List<Cut> cuts, int fill, int... picks) {
        Cut cut = cuts.getFirst();
        in.requireHolds(cut.read());
        int first = table.addWarps(cuts, fill);
        addJob(
                in.repeated(0, cuts.size()),
                out,
                new AxisTables.Entry(cut.columns(), 0, cut.read().width(), AxisTaps.Table.NONE, first),
                new AxisTables.Entry(cut.rows(), 0, cut.read().height(), AxisTaps.Table.NONE, first),
                false,
                Tiling.Packing.WARPED,
                picks);
    }

    private boolean turns(Extent rows, Extent columns) {
        return turnsTallPictures && rows.source() > TALL * columns.source() && rows.resized() < rows.source();
    }

    /** Warps and boxes have a packing of their {@code own}. */
    private void addJob(
            Input in,
            Target to,
            AxisTables.Entry across,
            AxisTables.Entry down,
            boolean turned,
            Tiling.@Nullable Packing own,
            int[] picks) {
        Plane first = turned ? in.planes().getFirst().transposed() : in.planes().getFirst();
        long span = (down.inputs() - 1L) * first.row()
                + (across.inputs() - 1L) * first.column()
                + in.channels().reach()
                + 1;
        // A GPU that reads words takes each two lines to share their colour.
        JobBatch batch = batchFor(
                in, own != null ? own : blends || !halvesLines ? Tiling.Packing.ANY : tiling.packing(in, first, span));

        List<Struct> planes = new ArrayList<>();
        for (Plane stored : in.planes()) {
            Plane plane = turned ? stored.transposed() : stored;
            int lines = planes.isEmpty() || !halvesLines ? down.lowest() : down.lowest() / 2;
            int pixels = planes.isEmpty() ? across.lowest() : across.lowest() / 2;
            planes.add(struct(plane.movedBy(lines * plane.row() + pixels * plane.column()), batch));
        }
        long groupsAcross = tiling.groupsAcross(down.inputs(), across.extent());
        long groupsDown = tiling.groupsDown(lastKernel(batch), down.extent(), across.extent());
        long rowStride = tiling.rowStride(across.extent(), in.channels().size());
        long rowElements = own != null ? 0 : tiling.rows(down.inputs()) * rowStride;
        batch.jobs.add(new Struct("Job", JobTable.JOB_LONGS)
                .put(
                        "passes",
                        List.of(across.pass(batch.acrossGroups, groupsAcross), down.pass(batch.downGroups, groupsDown)))
                .put("planes", List.of(planes.getFirst(), planes.get(planes.size() / 2), planes.getLast()))
                .put("matrix", matrix)
                .put("in_channel", in.channels().stride())
                .put("channels", in.channels().size())
                .put("span", span)
                .put("rows_offset", batch.rowElements)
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
        batch.acrossGroups += in.count() * groupsAcross;
        batch.downGroups += in.count() * groupsDown;
        batch.rowElements += in.count() * rowElements;
        scratchElements = Math.max(scratchElements, batch.rowElements);
    }

    private JobBatch batchFor(Input in, Tiling.Packing packing) {
        int last = in.planes().getLast().operand();
        if (last - firstOperand >= SOURCES) {
            firstOperand = in.planes().getFirst().operand();
            open.clear();
        }
        JobBatch batch = open.get(packing);
        if (batch == null) {
            batch = new JobBatch(firstOperand, packing);
            open.put(packing, batch);
            batches.add(batch);
        }
        batch.operands = last - firstOperand + 1;
        return batch;
    }

    /** Returns the kernel that writes a batch's frames. */
    private String lastKernel(JobBatch batch) {
        if (batch.packing.equals(Tiling.Packing.BOXED)) {
            return Tiling.BOX;
        }
        return batch.packing.equals(Tiling.Packing.WARPED) ? Tiling.WARP : blends ? Tiling.BLEND : Tiling.DOWN;
    }

    private static Struct struct(Plane plane, JobBatch batch) {
        return new Struct("InPlane")
                .put("source", plane.operand() - batch.firstOperand)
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
     * Adds the launches.
     *
     * @param operands the pointer and offset of each operand that a job reads
     * @param values those of {@code job.cl}; a U8 output with no margins needs none
     */
    public void addTo(Plan.Builder plan, IntFunction<List<Argument>> operands, KernelTensor out, int... values) {
        List<Struct> jobs = new ArrayList<>();
        for (JobBatch batch : batches) {
            jobs.addAll(batch.jobs);
        }
        if (jobs.isEmpty()) {
            return;
        }
        Argument jobTable = table.addTo(plan, jobs, values);
        Argument weights = tables.isEmpty() ? jobTable : tables.addTo(plan);

        List<Argument> output = new ArrayList<>(
                List.of(jobTable, Argument.Value.ofInt(out.type().byteSize())));
        output.addAll(out.arguments());
        List<Argument> rows =
                blends || tables.isEmpty() ? List.of() : List.of(plan.scratch(scratchElements * tiling.elementBytes()));
        int firstJob = table.firstJob();
        for (JobBatch batch : batches) {
            List<Argument> sources = new ArrayList<>();
            for (int source = 0; source < SOURCES; source++) {
                sources.addAll(operands.apply(batch.firstOperand + Math.min(source, batch.operands - 1)));
            }
            String last = lastKernel(batch);
            List<Argument> work = List.of(
                    jobTable,
                    Argument.Value.ofInt(firstJob),
                    Argument.Value.ofInt(batch.jobs.size()),
                    last.equals(Tiling.WARP) || last.equals(Tiling.BOX) ? jobTable : weights);
            firstJob += batch.jobs.size();
            if (last.equals(Tiling.DOWN)) {
                launch(plan, batch, Tiling.ACROSS, batch.acrossGroups, List.of(sources, work, rows));
            }
            launch(
                    plan,
                    batch,
                    last,
                    batch.downGroups,
                    List.of(last.equals(Tiling.DOWN) ? rows : sources, work, output));
        }
    }

    private void launch(Plan.Builder plan, JobBatch batch, String kernel, long groups, List<List<Argument>> parts) {
        List<Argument> arguments = new ArrayList<>();
        for (List<Argument> part : parts) {
            arguments.addAll(part);
        }
        tiling.variant(kernel, batch.packing).launch(plan, Range.ofGroups(groups, tiling.groupSize(kernel)), arguments);
    }
}
