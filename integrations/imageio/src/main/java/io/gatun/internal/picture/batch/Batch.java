package io.gatun.internal.picture.batch;

import io.gatun.internal.geometry.Cut;
import io.gatun.internal.geometry.Size;
import io.gatun.internal.memory.Admission.Worker;
import io.gatun.internal.memory.View;
import io.gatun.internal.op.preprocess.PreprocessPlanner;
import io.gatun.internal.picture.Picture;
import io.gatun.internal.picture.Source;
import io.gatun.internal.plan.Layout;
import io.gatun.internal.runtime.Engine;
import io.gatun.internal.runtime.LongCall;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes one batch of model input from the sources that can be read, so that no bad one costs the others their place. */
public final class Batch implements Slots.Pictures {
    /** No model takes a frame larger than this, unless the picture itself is. */
    private static final long MAX_FRAME_PIXELS = 64_000_000;

    /** How much longer than the usual a side must be to get the blame for a result that does not fit. */
    private static final int OUTLIER_FACTOR = 8;

    /** The result, and the index and size of each source in it. */
    public record Result(
            View view,
            List<Integer> indices,
            List<Size> sizes,
            SortedMap<Integer, IOException> failures,
            SortedMap<Integer, IOException> incomplete) {}

    private final LongCall call;
    private final List<Source> sources;
    private final PreprocessPlanner recipe;
    private final boolean stopsAtFailure;
    private final boolean fixedShape;
    private final Size[] sizes;
    private final SortedMap<Integer, IOException> failures = new ConcurrentSkipListMap<>();
    private final SortedMap<Integer, IOException> incomplete = new ConcurrentSkipListMap<>();

    /** The source in each slot, and unless the shape is fixed its cuts. */
    private int[] slotted;

    private List<List<Cut>> cuts = List.of();
    private long resultBytes;

    private Batch(LongCall call, List<Source> sources, PreprocessPlanner recipe, boolean stopsAtFailure) {
        this.call = call;
        this.sources = sources;
        this.recipe = recipe;
        this.stopsAtFailure = stopsAtFailure;
        fixedShape = recipe.recipe().constantFrame() != null;
        sizes = new Size[sources.size()];
        slotted = good();
    }

    /** If it stops at a failure, the result is empty. */
    public static Result run(Engine engine, List<Source> sources, PreprocessPlanner recipe, boolean stopsAtFailure)
            throws InterruptedIOException {
        if (sources.isEmpty()) {
            throw new IllegalArgumentException("preprocess got no pictures; expected 1 or more");
        }
        try (LongCall call = new LongCall(engine)) {
            Batch batch = new Batch(call, sources, recipe, stopsAtFailure);
            View view = batch.make();
            int[] good = batch.good();
            return new Result(
                    view, Arrays.stream(good).boxed().toList(), batch.sizesOf(good), batch.failures, batch.incomplete);
        }
    }

    private View make() throws InterruptedIOException {
        if (!fixedShape) {
            measure();
        }
        while (goesOn()) {
            slotted = good();
            incomplete.clear();
            cuts = fixedShape ? List.of() : recipe.cuts(sizesOf(slotted));
            Layout layout = Layout.dense(
                    recipe.arrangement().type(), fixedShape ? recipe.shape(slotted.length) : recipe.shape(cuts, 1));
            resultBytes = layout.spanBytes();
            if (resultBytes > call.budget() && recipe.recipe().multiple() > 0 && refuseOutliers()) {
                continue;
            }
            long[] starts = new long[slotted.length + 1];
            for (int slot = 0; slot < slotted.length; slot++) {
                starts[slot + 1] = starts[slot]
                        + (fixedShape
                                ? layout.size(0) / slotted.length
                                : recipe.shape(cuts.subList(slot, slot + 1), 1)[0]);
            }
            Slots slots = new Slots(call, recipe, call.allocateInTurn(layout), starts);
            View kept = null;
            try {
                new HostGroups(slots, this).fill(new DeviceGroups(slots, this).fill());
                // A picture that failed may have set the others' frame.
                if (goesOn()
                        && (fixedShape
                                || recipe.recipe().multiple() == 0
                                || frameOf(good()).equals(frameOf(slotted)))) {
                    kept = slots.compact(slot -> !failures.containsKey(slotted[slot]));
                    return kept;
                }
            } finally {
                if (kept == null) {
                    slots.result().storage.close();
                }
            }
        }
        return call.allocate(Layout.dense(recipe.arrangement().type(), fixedShape ? recipe.shape(0) : new long[] {0}));
    }

    private void measure() throws InterruptedIOException {
        call.shareOut(sources.size(), call.threads(), index -> {
            try (Source.Opened<Source.Work> file =
                    Objects.requireNonNull(open(call, sources.get(index), 0, Worker.HOST, true, _ -> () -> 0))) {
                Size frame = cutsAlone(file.picture()).getFirst().frame();
                if (frame.pixels()
                        > Math.max(MAX_FRAME_PIXELS, 2 * file.picture().whole().pixels())) {
                    throw new IOException("the recipe would enlarge its "
                            + file.picture().size() + " pixels to " + frame + "; the limit is " + MAX_FRAME_PIXELS);
                }
                sizes[index] = file.picture().size();
            } catch (InterruptedIOException interrupted) {
                throw interrupted;
            } catch (IOException failure) {
                fail(index, failure);
            }
            return goesOn();
        });
    }

    /** Returns whether any picture is to blame for the size of the shared frame. */
    private boolean refuseOutliers() {
        int before = failures.size();
        for (ToLongFunction<Cut> side : List.<ToLongFunction<Cut>>of(
                cut -> cut.rows().resized(), cut -> cut.columns().resized())) {
            long[] sides = cuts.stream().map(List::getFirst).mapToLong(side).toArray();
            long usual = Arrays.stream(sides).sorted().toArray()[(sides.length - 1) / 2];
            for (int slot = 0; slot < sides.length; slot++) {
                if (sides[slot] > OUTLIER_FACTOR * usual) {
                    fail(
                            slot,
                            new IOException("its resized side of " + sides[slot]
                                    + " would make the batch's frame too large for the memory budget"));
                }
            }
        }
        return failures.size() > before;
    }

    @Override
    public <T extends Source.Work> Source.@Nullable Opened<T> open(
            int slot, Worker worker, boolean mayWait, Source.WorkFinder<T> finder) throws IOException {
        Source.Opened<T> file = open(call, sources.get(slotted[slot]), resultBytes, worker, mayWait, finder);
        if (file != null) {
            sizes[slotted[slot]] = file.picture().size();
        }
        return file;
    }

    @Override
    public boolean readsFiles() {
        return sources.getFirst().file() != null;
    }

    @Override
    public void fail(int slot, IOException failure) {
        failures.put(slotted[slot], sources.get(slotted[slot]).explain(failure));
    }

    @Override
    public void lacksPixels(int slot, IOException cause) {
        incomplete.put(slotted[slot], sources.get(slotted[slot]).explain(cause));
    }

    @Override
    public boolean goesOn() {
        return failures.size() < (stopsAtFailure ? 1 : sources.size());
    }

    /** A picture that could never have its memory fails alone. */
    static <T extends Source.Work> Source.@Nullable Opened<T> open(
            LongCall call, Source source, long resultBytes, Worker worker, boolean mayWait, Source.WorkFinder<T> finder)
            throws IOException {
        long left = Math.max(call.budget() - resultBytes, 0);
        Source.Memory memory = bytes -> {
            if (bytes > left) {
                throw new IOException("reading it takes " + bytes + " bytes, and the memory budget leaves " + left);
            }
            return call.reserve(bytes, worker, mayWait);
        };
        return source.open(worker, memory, finder);
    }

    @Override
    public List<Cut> cutsOf(int slot, Picture picture) throws IOException {
        if (!fixedShape && !picture.size().equals(sizes[slotted[slot]])) {
            throw new IOException("the picture changed while it was read");
        }
        return fixedShape ? cutsAlone(picture) : cuts.get(slot);
    }

    private List<Cut> cutsAlone(Picture picture) throws IOException {
        try {
            return recipe.cuts(List.of(picture.size())).getFirst();
        } catch (IllegalArgumentException e) {
            throw new IOException("the recipe cannot take its size: " + e.getMessage(), e);
        }
    }

    private Size frameOf(int[] indices) {
        return recipe.cuts(sizesOf(indices)).getFirst().getFirst().frame();
    }

    private int[] good() {
        return IntStream.range(0, sources.size())
                .filter(index -> !failures.containsKey(index))
                .toArray();
    }

    private List<Size> sizesOf(int[] indices) {
        return Arrays.stream(indices).mapToObj(index -> sizes[index]).toList();
    }
}
