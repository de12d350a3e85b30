package io.gatun.internal.picture;

import io.gatun.Context;
import io.gatun.Tensor;
import io.gatun.internal.region.Regions;
import io.gatun.ops.Ops;
import io.gatun.ops.Preprocess;
import io.gatun.ops.Preprocess.Size;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.IntStream;

/**
 * Makes one batch of model input. Each picture goes from its bytes to its rows of the batch on one thread, so that only
 * the pictures under way take memory.
 */
public final class Batch {
    /** Counts whole pictures, as a decoder may need that much beside the region. */
    private static final Allowance UNDER_WAY = new Allowance(512 << 20);

    private interface Step {
        void take(int place, Picture picture) throws IOException;
    }

    private final Context context;
    private final List<Source.Opener> sources;
    private final Preprocess recipe;
    private final boolean stopsAtFailure;
    private final Size[] sizes;
    private final SortedMap<Integer, IOException> failures = new ConcurrentSkipListMap<>();

    public Batch(Context context, List<Source.Opener> sources, Preprocess recipe, boolean stopsAtFailure) {
        if (sources.isEmpty()) {
            throw new IllegalArgumentException("preprocess got no pictures; expected 1 or more");
        }
        if (!recipe.takesRgb()) {
            throw new IllegalArgumentException(
                    "picture files are decoded to RGB; expected a recipe without fromBgr() or from(Yuv)");
        }
        this.context = context;
        this.sources = sources;
        this.recipe = recipe;
        this.stopsAtFailure = stopsAtFailure;
        this.sizes = new Size[sources.size()];
    }

    public SortedMap<Integer, IOException> failures() {
        return failures;
    }

    /** The sizes of the pictures that have not failed. */
    public List<Size> sizes() {
        return Arrays.stream(good()).mapToObj(index -> sizes[index]).toList();
    }

    /** Returns the batch of the pictures that can be read. If it stops at a failure, the result is empty. */
    public Tensor run() {
        if (recipe.hasFixedShape()) {
            return runFixed();
        }
        int[] all = good();
        forEach(all, (place, picture) -> {
            region(picture);
            sizes[all[place]] = size(picture);
        });
        while (!isOver()) {
            int known = failures.size();
            Tensor batch = runSized(good(), sizes());
            if (failures.size() == known) {
                return batch;
            }
            // The picture that failed may have set the others' frame.
            batch.close();
        }
        return allocate(0);
    }

    private boolean isOver() {
        return failures.size() >= (stopsAtFailure ? 1 : sources.size());
    }

    private Tensor runFixed() {
        long rows = recipe.shape(1)[0];
        Tensor batch = fill(recipe.shape(sources.size()), good(), (index, picture, out) -> {
            sizes[index] = size(picture);
            Preprocess step = Regions.recipeFor(recipe, List.of(sizes[index]), 0, 1);
            preprocess(picture, step, out.slice(0, index * rows, (index + 1) * rows));
        });
        if (failures.isEmpty()) {
            return batch;
        }
        int[] good = isOver() ? new int[0] : good();
        try (batch) {
            Tensor kept = allocate(recipe.shape(good.length));
            for (int place = 0; place < good.length; place++) {
                Ops.copyInto(
                        batch.slice(0, good[place] * rows, (good[place] + 1) * rows),
                        kept.slice(0, place * rows, (place + 1) * rows));
            }
            return kept;
        }
    }

    private Tensor runSized(int[] good, List<Size> known) {
        long[] shape = recipe.shape(known);
        List<Preprocess> steps = new ArrayList<>();
        long[] starts = new long[good.length + 1];
        for (int place = 0; place < good.length; place++) {
            steps.add(Regions.recipeFor(recipe, known, place, place + 1));
            starts[place + 1] = starts[place] + steps.getLast().shape(List.of(known.get(place)))[0];
        }
        return fill(shape, good, (place, picture, out) -> {
            if (!size(picture).equals(known.get(place))) {
                throw new IOException("the picture changed while it was read");
            }
            preprocess(picture, steps.get(place), out.slice(0, starts[place], starts[place + 1]));
        });
    }

    private interface Filler {
        void fill(int place, Picture picture, Tensor out) throws IOException;
    }

    private Tensor fill(long[] shape, int[] indices, Filler filler) {
        Tensor out = allocate(shape);
        try {
            forEach(indices, (place, picture) -> filler.fill(place, picture, out));
            return out;
        } catch (Throwable failure) {
            out.close();
            throw failure;
        }
    }

    private void preprocess(Picture picture, Preprocess step, Tensor out) throws IOException {
        Area area = region(picture);
        try (Allowance.Share _ = UNDER_WAY.take(picture.byteSize());
                Tensor region = picture.toTensor(context, area)) {
            Ops.preprocessInto(List.of(region), step, out);
        }
    }

    private Area region(Picture picture) throws IOException {
        try {
            Regions.Region read = Regions.read(recipe, size(picture));
            return new Area(read.left(), read.top(), read.left() + read.width(), read.top() + read.height());
        } catch (IllegalArgumentException e) {
            throw new IOException("the recipe cannot take its size: " + e.getMessage(), e);
        }
    }

    private void forEach(int[] indices, Step step) {
        Workers.run(indices.length, place -> {
            try {
                sources.get(indices[place]).open(picture -> {
                    step.take(place, picture);
                    return picture;
                });
            } catch (IOException e) {
                failures.put(indices[place], e);
            }
            return !isOver();
        });
    }

    private int[] good() {
        return IntStream.range(0, sizes.length)
                .filter(index -> !failures.containsKey(index))
                .toArray();
    }

    private Tensor allocate(long... shape) {
        return context.allocate(Regions.resultType(recipe), shape);
    }

    private static Size size(Picture picture) {
        return new Size(picture.height(), picture.width());
    }
}
