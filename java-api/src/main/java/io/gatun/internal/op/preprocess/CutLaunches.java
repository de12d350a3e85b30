package io.gatun.internal.op.preprocess;

import io.gatun.DType;
import io.gatun.internal.geometry.Cut;
import io.gatun.internal.geometry.Size;
import io.gatun.internal.op.resize.Pictures;
import io.gatun.internal.op.resize.Preset;
import io.gatun.internal.op.resize.fixed.FixedLaunches;
import io.gatun.internal.op.resize.fixed.Input;
import io.gatun.internal.op.resize.fixed.Target;
import io.gatun.internal.plan.KernelTensor;
import io.gatun.internal.plan.Layout;
import io.gatun.internal.plan.Limits;
import io.gatun.internal.plan.Plan;
import java.util.ArrayList;
import java.util.List;

/**
 * Plans the result of some cuts, for the planners of whole pictures, of their parts and of regions. Cuts that go straight
 * from their pictures to the result share launches. The others take turns, in the same scratch memory.
 */
final class CutLaunches {
    /** Cuts that read a picture, and where the first one's frame starts in the result. */
    private record Run(Input picture, List<Cut> cuts, long offset) {}

    private final PreprocessPlanner recipe;
    private final KernelTensor out;
    private final int outIndex;
    private final Limits limits;
    private final Plan.Builder plan;
    private final boolean usedOnce;
    private final List<Run> direct = new ArrayList<>();

    CutLaunches(PreprocessPlanner recipe, int inputs, Layout out, Limits limits, Plan.Builder plan, boolean usedOnce) {
        this.recipe = recipe;
        this.out = KernelTensor.operand(inputs, out);
        outIndex = inputs;
        this.limits = limits;
        this.plan = plan;
        this.usedOnce = usedOnce;
    }

    /** Adds the cuts of each of some like pictures, from {@code offset} in the result on. Returns where the next would start. */
    long add(Input pictures, List<Cut> cuts, long offset) {
        if (pictures.count() > 1
                && (cuts.size() > 1
                        || !isDirect(cuts.getFirst())
                        || cuts.getFirst().warp() != null)) {
            long next = offset;
            for (long picture = 0; picture < pictures.count(); picture++) {
                next = add(pictures.repeated(picture, 1), cuts, next);
            }
            return next;
        }
        long next = offset;
        for (int from = 0, to = 0; from < cuts.size(); from = to) {
            Run run = new Run(pictures, cuts.subList(from, endOfRun(cuts, from)), next);
            to += run.cuts.size();
            if (isDirect(run.cuts.getFirst())) {
                direct.add(run);
            } else {
                addInTurn(run);
            }
            for (Cut cut : run.cuts) {
                next += pictures.count() * target(cut, 0).picture();
            }
        }
        return next;
    }

    void finish() {
        addFrames(Source.operands(recipe), direct);
    }

    private boolean isDirect(Cut cut) {
        return cut.stage() == null && !inFloats(cut);
    }

    private boolean inFloats(Cut cut) {
        return recipe.floats() != null && cut.warp() == null;
    }

    @SuppressWarnings("ReferenceEquality") // Cuts that share a stage have the very same one.
    private int endOfRun(List<Cut> cuts, int from) {
        Cut first = cuts.get(from);
        int to = from + 1;
        while (to < cuts.size() && cuts.get(to).stage() == first.stage() && inFloats(cuts.get(to)) == inFloats(first)) {
            to++;
        }
        return to;
    }

    private void addInTurn(Run run) {
        Cut first = run.cuts.getFirst();
        Cut stage = first.stage();
        if (stage == null && recipe.video() != null) {
            stage = Cut.copyOf(run.picture.size());
        }
        Source source = stage == null ? Source.operands(recipe) : addStage(run.picture, stage);
        Input input = source.input(run.picture);
        if (!inFloats(first)) {
            addFrames(source, List.of(new Run(input, run.cuts, run.offset)));
        }
        for (long index = 0, offset = run.offset; inFloats(first) && index < run.cuts.size(); index++) {
            Cut cut = run.cuts.get((int) index);
            int mark = plan.scratchInUse();
            if (cut.rows().visible() < cut.rows().frame()
                    || cut.columns().visible() < cut.columns().frame()) {
                addFrames(source, List.of(new Run(input, List.of(cut.blank()), offset)));
            }
            new FloatLaunches(recipe, limits, plan)
                    .add(source, input, cut, outIndex, out.layout(), target(cut, offset));
            offset += target(cut, 0).picture();
            plan.reuseScratch(mark);
        }
        plan.reuseScratch(0);
    }

    /** Makes a stage, and those before it, as RGB levels in scratch memory. */
    private Source addStage(Input picture, Cut stage) {
        Cut earlier = stage.stage();
        Source source = earlier == null ? Source.operands(recipe) : addStage(picture, earlier);
        Size size = stage.frame();
        KernelTensor levels =
                KernelTensor.scratch(plan, Layout.dense(DType.U8, size.height(), size.width(), Arrangement.COLOURS));
        FixedLaunches launches = launches(source, stage.copies());
        addAlike(
                launches,
                source,
                source.input(picture),
                Target.of(0, Pictures.of(levels.layout(), true)),
                List.of(stage),
                false);
        launches.addTo(plan, source, levels, recipe.colouring().forStage().table(DType.U8));
        return new Source(levels, null, false);
    }

    private void addFrames(Source source, List<Run> runs) {
        boolean copies = true;
        for (Run run : runs) {
            for (Cut cut : run.cuts) {
                copies &= cut.copies();
            }
        }
        // A list of regions keeps to its filter's kernels, so that none costs a build.
        FixedLaunches launches = launches(source, copies && !usedOnce);
        for (Run run : runs) {
            long offset = run.offset;
            for (int from = 0, to = 1; from < run.cuts.size(); from = to++) {
                while (to < run.cuts.size() && shareJob(launches, run.cuts.get(from), run.cuts.get(to))) {
                    to++;
                }
                Target target = target(run.cuts.get(from), offset);
                addAlike(
                        launches,
                        source,
                        run.picture,
                        target,
                        run.cuts.subList(from, to),
                        recipe.colouring().toBgr());
                offset += (to - from) * target.picture();
            }
        }
        launches.addTo(plan, source, out, recipe.colouring().table(out.type()));
    }

    private static boolean shareJob(FixedLaunches launches, Cut first, Cut next) {
        return first.warpsLike(next)
                || (launches.isBox(first)
                        && launches.isBox(next)
                        && first.frame().equals(next.frame()));
    }

    /** Every filter copies a picture that keeps its size, and OpenCV's takes a single launch. */
    private FixedLaunches launches(Source source, boolean copies) {
        return new FixedLaunches(copies ? Preset.OPENCV_LINEAR : recipe.filter(), source.video(), limits, usedOnce);
    }

    /** Adds one resize, or some cuts that share a job. */
    private void addAlike(
            FixedLaunches launches, Source source, Input picture, Target target, List<Cut> cuts, boolean toBgr) {
        int[] colours = source.bgr() == toBgr ? new int[] {0, 1, 2} : new int[] {2, 1, 0};
        boolean grey = picture.channels().size() < Arrangement.COLOURS;
        Cut cut = cuts.getFirst();
        int[] picks = grey ? new int[] {0, 0, 0} : colours;
        if (launches.isBox(cut)) {
            launches.addBoxes(picture, target, cuts, picks);
            return;
        }
        if (cut.warp() == null) {
            launches.add(picture, target, cut.rows(), cut.columns(), picks);
            return;
        }
        // Grey is blended with a fill that has three colours.
        Pictures.Axis channels = grey ? new Pictures.Axis(Arrangement.COLOURS, 0) : picture.channels();
        Input coloured = new Input(picture.planes(), 1, picture.size(), channels, picture.held());
        launches.addWarps(coloured, target, cuts, recipe.colouring().packedFill(source.bgr()), colours);
    }

    private Target target(Cut cut, long offset) {
        return recipe.arrangement().target(out.layout(), offset, cut.frame());
    }
}
