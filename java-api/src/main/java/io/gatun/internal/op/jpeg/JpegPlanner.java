package io.gatun.internal.op.jpeg;

import io.gatun.DType;
import io.gatun.internal.op.jpeg.JpegJob.Share;
import io.gatun.internal.plan.Argument;
import io.gatun.internal.plan.Layout;
import io.gatun.internal.plan.Limits;
import io.gatun.internal.plan.Plan;
import io.gatun.internal.plan.Planner;
import io.gatun.internal.plan.Range;
import io.gatun.internal.plan.Struct;
import io.gatun.internal.plan.Variant;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/**
 * Plans the eight launches that decode some files. Its operands are the {@link #input}, the {@link #verdicts} and the
 * pixels. No two batches have the same lengths, so its plans are not for the cache.
 */
public final class JpegPlanner implements Planner {
    /** The size of a {@code JpegFile}. */
    static final int FILE_BYTES = 42 * Long.BYTES;

    /** The most that a group of any launch takes. */
    private static final long LOCAL_BYTES = 29 << 10;

    /** A step is one look-up, by a work-item that others wait for. */
    private static final long STEP_NANOS = 100;

    /** A file that is slow on the device costs at most this part of the host's time before it goes there. */
    private static final int HOST_TIME_OVER_PATIENCE = 5;

    private static final int FEWEST_STEPS = 4 << 10;
    private static final int MOST_STEPS = 1 << 20;

    /** A file, and where its wanted pixels go, in bytes. */
    public record Placed(JpegJob job, long offset, long rowBytes) {}

    private final List<Placed> files;
    private final List<Share> before = new ArrayList<>();
    private final Share total;
    private final long pixelBytes;
    private final int patience;

    /** {@code hostNanos} is how long the host would take over all the files. */
    public JpegPlanner(List<Placed> files, long pixelBytes, long hostNanos) {
        this.files = files;
        this.pixelBytes = pixelBytes;
        patience = Math.clamp(hostNanos / HOST_TIME_OVER_PATIENCE / STEP_NANOS, FEWEST_STEPS, MOST_STEPS);
        Share sum = new Share(0, 0, 0, 0, (long) files.size() * FILE_BYTES, 0);
        for (Placed file : files) {
            // A kernel checks no bounds.
            long end = file.offset + (file.job.wanted.height() - 1) * file.rowBytes + 3L * file.job.wanted.width();
            if (end > pixelBytes) {
                throw new IllegalStateException(pixelBytes + " bytes do not hold " + file);
            }
            before.add(sum);
            sum = sum.plus(file.job.share);
        }
        total = sum;
    }

    public Layout input() {
        return Layout.dense(DType.U8, total.input());
    }

    /** A row for each file, which is all zeros unless the file was declined. */
    public Layout verdicts() {
        return Layout.dense(DType.I32, files.size(), JpegJob.VERDICTS);
    }

    /** Writes one file's part of the input. Threads may write different files at once. */
    public void write(int file, MemorySegment input) {
        input.asSlice((long) file * FILE_BYTES, FILE_BYTES)
                .copyFrom(MemorySegment.ofBuffer(describe(file).bytes()));
        files.get(file).job.copyTo(input.asSlice(before.get(file).input()));
    }

    public Struct describe(int file) {
        Placed placed = files.get(file);
        return placed.job.describe(before.get(file), placed.offset, placed.rowBytes);
    }

    @Override
    public String operatorName() {
        return "decode";
    }

    @Override
    public int outputs() {
        return 2;
    }

    @Override
    public Layout result(List<Layout> inputs) {
        return Layout.dense(DType.U8, pixelBytes);
    }

    @Override
    public void plan(List<Layout> inputs, Layout out, Limits limits, Plan.Builder plan) {
        if (limits.groupSize(JpegJob.GROUP_SIZE) < JpegJob.GROUP_SIZE || limits.localBytes() < LOCAL_BYTES) {
            throw new IllegalArgumentException("cannot decode JPEG within " + limits + "; expected groups of "
                    + JpegJob.GROUP_SIZE + " with " + LOCAL_BYTES + " bytes of local memory");
        }
        record Step(String file, String kernel, long groups) {}
        List<Argument> arguments = new ArrayList<>(List.of(
                new Argument.Direct(0),
                Argument.Value.ofInt(files.size()),
                Argument.Value.ofInt(patience),
                plan.scratch(total.scratch()),
                new Argument.Direct(1)));
        for (Step step : List.of(
                new Step("tables", "tables", 2L * JpegJob.COMPONENTS * files.size()),
                new Step("unstuff", "count", total.chunks()),
                new Step("unstuff", "unstuff", total.chunks()),
                new Step("guess", "guess", total.pieces()),
                new Step("settle", "settle", files.size()),
                new Step("index", "index", total.pieces()),
                new Step("blocks", "blocks", total.blocks()),
                new Step("colour", "colour", total.tiles()))) {
            if (step.kernel.equals("colour")) {
                arguments.add(new Argument.Direct(2));
            }
            int groupSize = step.kernel.equals("blocks") ? JpegJob.BLOCKS_GROUP_SIZE : JpegJob.GROUP_SIZE;
            new Variant(limits, "jpeg/" + step.file + ".cl", "jpeg_" + step.kernel)
                    .define("LEAD", JpegJob.LEAD)
                    .define("TILE", JpegJob.TILE)
                    .launch(plan, Range.ofGroups(step.groups, groupSize), arguments);
        }
    }
}
