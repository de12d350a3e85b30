package io.gatun.benchmarks.measure;

import io.gatun.Access;
import io.gatun.DType;
import io.gatun.Mapping;
import io.gatun.Tensor;
import io.gatun.benchmarks.work.Baseline;
import io.gatun.benchmarks.work.Operand;
import io.gatun.benchmarks.work.Reference;
import io.gatun.benchmarks.work.Slots;
import io.gatun.benchmarks.work.Work;
import io.gatun.ops.Axes;
import io.gatun.ops.Matches;
import io.gatun.ops.Normalize;
import io.gatun.ops.Ops;
import io.gatun.ops.Preprocess;
import io.gatun.ops.Resize;
import io.gatun.ops.Search;
import io.gatun.ops.Yuv;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.IntStream;

/** Work bound to a workbench and found correct, ready to be called again and again. */
public final class Trial {
    private final Workbench bench;
    private final Slots slots;
    private final List<Runnable> launches;
    private int next;

    public Trial(Workbench bench, String name, Work work, int skew) {
        this.bench = bench;
        slots = new Slots(work, bench.isGpu(), skew);
        launches = IntStream.range(0, slots.count()).mapToObj(this::launch).toList();
        check(name, launches.size() - 1);
    }

    private Trial(Workbench bench, Baseline loop, Work.Copy operands) {
        this.bench = bench;
        slots = new Slots(operands, false, 0);
        launches = IntStream.range(0, slots.count())
                .mapToObj(set -> HostLoops.bind(loop, hostInput(set), hostOutput(set)))
                .toList();
        HostLoops.check(loop, hostInput(launches.size() - 1), hostOutput(launches.size() - 1));
    }

    /** A baseline that moves about {@code bytes}. */
    static Trial of(Workbench bench, Baseline baseline, long bytes) {
        return baseline == Baseline.KERNEL
                ? new Trial(bench, "the copy kernel", baseline.operands(bytes), 0)
                : new Trial(bench, baseline, baseline.operands(bytes));
    }

    public static Preprocess recipe(Work.Frames work) {
        Preprocess recipe = work.model() == Work.Model.YOLO
                ? Preprocess.yolo(Work.Frames.SIDE, Work.Frames.SIDE)
                : Preprocess.clip();
        return work.nv12() ? recipe.from(Yuv.nv12()) : recipe;
    }

    /** Runs the work on the next set of operands, and waits for it. */
    public void call() {
        launches.get(next).run();
        bench.context.finish();
        DeviceClock.endCall();
        next = (next + 1) % launches.size();
    }

    private void check(String name, int set) {
        Reference reference = new Reference(slots, set);
        Tensor out = output(set).reshape(slots.work().output().count());
        // The buffer is shared, so an earlier call may have left the right answer in it. All ones is a NaN.
        for (long index : reference.samples()) {
            try (Mapping mapping = out.slice(0, index, index + 1).map(Access.WRITE)) {
                mapping.segment().fill((byte) -1);
            }
        }
        launches.get(set).run();
        reference.check(name, index -> valueOf(out.slice(0, index, index + 1)), 0);
    }

    private static double valueOf(Tensor element) {
        return switch (element.dtype()) {
            case U8 -> Byte.toUnsignedInt(element.toByteArray()[0]);
            case I32 -> element.toIntArray()[0];
            default -> element.toDoubleArray()[0];
        };
    }

    private Runnable launch(int set) {
        Tensor x = input(set, 0);
        Tensor last = input(set, slots.work().inputs().size() - 1);
        Tensor out = output(set);
        return switch (slots.work()) {
            case Work.Copy _ ->
                bench.copy.launch(
                        inputs(DType.F32),
                        slots.input(set, 0),
                        bench.outputs(DType.F32),
                        slots.output(set),
                        out.elementCount());
            case Work.Hypot _ -> () -> Ops.hypotInto(x, last, out);
            case Work.Reduce reduce -> {
                Axes axes = Axes.of(reduce.axes());
                Normalize options = Normalize.over(reduce.axes());
                yield switch (reduce.kind()) {
                    case MEAN -> () -> Ops.meanInto(x, axes, out);
                    case LENGTH -> () -> Ops.lengthInto(x, axes, out);
                    case NORMALIZE -> () -> Ops.normalizeInto(x, options, out);
                    case NORMALIZE_SCALED -> () -> Ops.normalizeInto(x, last, options, out);
                };
            }
            case Work.Linear linear -> {
                Resize planar = Resize.linear(linear.height(), linear.width());
                Resize options = linear.channelsLast() ? planar.channelsLast() : planar.channelsFirst();
                yield () -> Ops.resizeInto(x, options, out);
            }
            case Work.Shrink(Work.Linear sizes) -> {
                Resize.Method method =
                        x.dtype() == DType.U8 ? Resize.Method.PILLOW_BICUBIC : Resize.Method.TORCH_BICUBIC_ANTIALIAS;
                Resize resize = Resize.to(method, sizes.height(), sizes.width());
                Resize options = sizes.channelsLast() ? resize.channelsLast() : resize.channelsFirst();
                yield () -> Ops.resizeInto(x, options, out);
            }
            case Work.Pool _ -> () -> Ops.poolInto(x, last, Normalize.over(-1), out);
            case Work.Search _ -> {
                Search best = Search.dot(Work.Search.BEST);
                Matches matches = new Matches(out, bench.context.allocate(DType.I64, out.shape()));
                yield () -> Ops.searchInto(x, last, best, matches);
            }
            case Work.Argmax(Work.Linear linear) -> {
                Resize options = Resize.linear(linear.height(), linear.width());
                yield () -> Ops.resizeArgmaxInto(x, options, out);
            }
            case Work.Frames frames -> {
                Preprocess recipe = recipe(frames);
                yield () -> Ops.preprocessInto(x, recipe, out);
            }
            case Work.Clip _ -> {
                Preprocess clip = Preprocess.clip();
                yield () -> Ops.preprocessInto(x, clip, out);
            }
        };
    }

    private Tensor inputs(DType dtype) {
        return bench.inputs(dtype, slots.inputCapacity(dtype));
    }

    private Tensor input(int set, int index) {
        Operand operand = slots.work().inputs().get(index);
        return view(inputs(operand.dtype()), slots.input(set, index), operand);
    }

    private Tensor output(int set) {
        Operand operand = slots.work().output();
        return view(bench.outputs(operand.dtype()), slots.output(set), operand);
    }

    private MemorySegment hostInput(int set) {
        return bench.hostMemory(
                Access.READ, slots.input(set, 0), slots.work().output().count());
    }

    private MemorySegment hostOutput(int set) {
        return bench.hostMemory(
                Access.WRITE, slots.output(set), slots.work().output().count());
    }

    private static Tensor view(Tensor buffer, long first, Operand operand) {
        return buffer.slice(0, first, first + operand.count()).reshape(operand.shape());
    }
}
