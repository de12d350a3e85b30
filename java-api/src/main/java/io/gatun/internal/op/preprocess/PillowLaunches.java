package io.gatun.internal.op.preprocess;

import io.gatun.DType;
import io.gatun.internal.op.resize.Pictures;
import io.gatun.internal.op.resize.Sampling;
import io.gatun.internal.plan.Argument;
import io.gatun.internal.plan.Limits;
import io.gatun.internal.plan.Plan;
import io.gatun.internal.plan.Range;
import io.gatun.internal.plan.Struct;
import io.gatun.internal.plan.Tables;
import io.gatun.internal.plan.Variant;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Collects the jobs of {@code passes.cl}, and adds the two launches that do them all. */
public final class PillowLaunches {
    /** The pictures that a launch takes as arguments, within the 1024 bytes of parameters that every device allows. */
    public static final int SOURCES = 32;

    /** Pillow shrinks the height first in a picture more than this many times as tall as wide. */
    private static final int TALL = 100;

    private static final int PASS_GROUP_SIZE = 128;
    private static final int LINES = 4;
    private static final int PIXEL_BYTES = 4;

    // The units that a work-item takes, and the pixels in a CPU's unit of the second launch.
    private static final int GPU_UNITS = 4;
    private static final int CPU_ACROSS_UNITS = 512;
    private static final int CPU_DOWN_UNITS = 128;
    private static final int CPU_PIXELS = 8;

    /** The pixels that a unit at a row's end may load beyond it. */
    private static final int SLACK = CPU_PIXELS;

    private static final long MAX_TABLE_BYTES = 1L << 30;

    /** Some pictures of an operand, from an offset in elements on. */
    record Part(int operand, long offset, Pictures pictures) {}

    private record Table(FixedTaps taps, long at) {}

    private record Gather(int operand, long from, long to, long bytes) {}

    private final Sampling sampling;
    private final Limits limits;
    private final int groupSize;
    private final int acrossUnits;
    private final int downUnits;
    private final int pixelsPerUnit;

    private final Map<Extent, Table> tables = new HashMap<>();
    private final List<Gather> gathers = new ArrayList<>();
    private final List<Struct> jobs = new ArrayList<>();
    private long tableSize;
    private long gatheredBytes;
    private long rowPixels = SLACK;
    private long widestRow;
    private long acrossGroups;
    private long downGroups;

    PillowLaunches(Sampling sampling, Limits limits) {
        this.sampling = sampling;
        this.limits = limits;
        groupSize = limits.groupSize(PASS_GROUP_SIZE);
        acrossUnits = limits.cooperative() ? GPU_UNITS : CPU_ACROSS_UNITS;
        downUnits = limits.cooperative() ? GPU_UNITS : CPU_DOWN_UNITS;
        pixelsPerUnit = limits.cooperative() ? 1 : CPU_PIXELS;
    }

    /**
     * Adds a job on up to 4 channels.
     *
     * @param picks for each channel of {@code out}, the channel of {@code in} that it takes
     */
    void add(Part in, Target out, Extent.Pair extents, int... picks) {
        Extent rows = extents.rows();
        boolean heightFirst = sampling.library() == Sampling.Library.PILLOW && rows.source() > TALL * extents.columns().source() && rows.resized() < rows.source();
        Pictures from = heightFirst ? in.pictures.transposed() : in.pictures;
        Target to = heightFirst ? out.transposed() : out;
        Extent across = heightFirst ? rows : extents.columns();
        Extent down = heightFirst ? extents.columns() : rows;
        FixedTaps acrossTaps = table(across).taps;
        FixedTaps downTaps = table(down).taps;
        long pictures = from.batch().size();
        long lines = downTaps.inputs();
        long lineStride = from.rows().stride();
        long pixelStride = from.columns().stride();

        long offset = in.offset + downTaps.lowest() * lineStride + acrossTaps.lowest() * pixelStride;
        long span = (lines - 1) * lineStride
                + (acrossTaps.inputs() - 1L) * pixelStride
                + from.channels().reach()
                + 1;
        if (in.operand >= SOURCES) {
            Gather gather =
                    new Gather(in.operand, offset, gatheredBytes, from.batch().reach() + span);
            gathers.add(gather);
            offset = gatheredBytes;
            gatheredBytes += gather.bytes;
        }
        long groupsAcross = Math.ceilDiv(Math.ceilDiv(lines, LINES) * across.visible(), groupSize * acrossUnits);
        long groupsDown =
                Math.ceilDiv(down.frame() * Math.ceilDiv(across.frame(), pixelsPerUnit), groupSize * downUnits);
        jobs.add(new Struct("Job")
                .put("passes", List.of(pass(acrossGroups, groupsAcross, across), pass(downGroups, groupsDown, down)))
                .put("source", Math.min(in.operand, SOURCES))
                .put("offset", offset)
                .put("in_picture", from.batch().stride())
                .put("in_line", lineStride)
                .put("in_pixel", pixelStride)
                .put("in_channel", from.channels().stride())
                .put("channels", from.channels().size())
                .put("lines", lines)
                .put("span", span)
                .put("rows_offset", rowPixels)
                .put("out_offset", to.offset())
                .put("out_picture", to.picture())
                .put("out_rows", to.rows().struct())
                .put("out_columns", to.columns().struct())
                .put("repeats", to.repeats().size())
                .put("out_repeat", to.repeats().stride())
                .put("out_channel", to.channel())
                .put("out_channels", picks.length)
                .put("picks", shifts(picks)));
        acrossGroups += pictures * groupsAcross;
        downGroups += pictures * groupsDown;
        rowPixels += pictures * lines * across.visible();
        widestRow = Math.max(widestRow, across.visible());
    }

    /** Returns the offset of a picture's first element on an axis, from that of a tensor of only what is read. */
    long origin(Pictures.Axis region, Extent extent) {
        FixedTaps taps = table(extent).taps;
        if (region.size() != taps.inputs()) {
            throw new IllegalArgumentException(
                    "preprocess got a region with a side of " + region.size() + "; expected " + taps.inputs());
        }
        return -taps.lowest() * region.stride();
    }

    private Struct pass(long firstGroup, long groupsPerPicture, Extent extent) {
        Table table = table(extent);
        return new Struct("Pass")
                .put("first_group", firstGroup)
                .put("groups_per_picture", groupsPerPicture)
                .put("outputs", extent.visible())
                .put("fours", table.taps.fours())
                .put("taps", table.taps.taps())
                .put("table", table.at)
                .put("margin", extent.margin())
                .put("frame", extent.frame());
    }

    private static long shifts(int[] picks) {
        long shifts = 0;
        for (int channel = 0; channel < picks.length; channel++) {
            shifts |= ((long) Byte.SIZE * picks[channel]) << (Byte.SIZE * channel);
        }
        return shifts;
    }

    private Table table(Extent extent) {
        Table table = tables.get(extent);
        if (table == null) {
            table = new Table(new FixedTaps(sampling, extent), tableSize);
            tables.put(extent, table);
            tableSize += table.taps.size();
            if (tableBytes() > MAX_TABLE_BYTES) {
                throw new IllegalArgumentException("the weights for " + tables.size() + " different picture sides pass"
                        + " the limit of " + MAX_TABLE_BYTES + " bytes: use smaller batches");
            }
        }
        return table;
    }

    private long tableBytes() {
        return tableSize * 4 * Integer.BYTES;
    }

    /**
     * Adds the launches, whose output is the operand after the inputs.
     *
     * @param values the bits for each channel's 256 levels and its margin, unless there is no frame
     */
    void addTo(Plan.Builder plan, int inputs, DType outputType, int... values) {
        ByteBuffer weights = Argument.Value.allocate((int) tableBytes());
        tables.values().forEach(table -> table.taps.writeTo(weights.asIntBuffer(), table.at));
        List<Argument> shared = List.of(plan.table(jobs), Argument.Value.ofInt(jobs.size()), plan.table(weights));
        Argument unused = shared.getFirst();
        // The last four weights may be up to three zeros, whose rows lie past the end.
        Argument rows = plan.scratch((rowPixels + 3 * widestRow + SLACK) * PIXEL_BYTES);

        List<Argument> across = new ArrayList<>();
        for (int source = 0; source < SOURCES; source++) {
            across.add(new Argument.Operand(Math.min(source, inputs - 1)));
        }
        across.add(gathers.isEmpty() ? unused : gather(plan));
        across.addAll(shared);
        across.add(rows);
        variant("preprocess_across", acrossUnits).launch(plan, Range.ofGroups(acrossGroups, groupSize), across);

        List<Argument> down = new ArrayList<>(List.of(rows));
        down.addAll(shared);
        down.add(values.length == 0 ? unused : Tables.ints(plan, values.length, i -> values[i]));
        down.add(Argument.Value.ofInt(outputType.byteSize()));
        down.add(new Argument.Operand(inputs));
        variant("preprocess_down", downUnits).launch(plan, Range.ofGroups(downGroups, groupSize), down);
    }

    private Variant variant(String name, int units) {
        return new Variant(limits, limits.cooperative() ? "preprocess/gpu.cl" : "preprocess/cpu.cl", name)
                .types(DType.U8, DType.U8)
                .define("UNITS", units)
                .define("LINES", LINES)
                .define("PIXELS", pixelsPerUnit);
    }

    private Argument gather(Plan.Builder plan) {
        Argument.Scratch gathered = plan.scratch(gatheredBytes);
        for (Gather gather : gathers) {
            plan.copy(gather.operand, gather.from, gathered, gather.to, gather.bytes);
        }
        return gathered;
    }
}
