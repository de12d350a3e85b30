package io.gatun.huggingface;

import io.gatun.Tensor;
import io.gatun.ops.Ops;
import java.util.Arrays;
import java.util.stream.LongStream;

/** How a processor's {@code pixel_values} hold the frames or patches that its recipe gives one after another. */
enum Stacking {
    AS_THEY_COME,
    /** Behind an axis of one sample. */
    ONE_SAMPLE,
    /** A row for each picture, filled up with zeros to the longest. */
    LONGEST,
    /** The same, up to the budget of patches. */
    PATCH_BUDGET,
    /** The same, up to the most tiles, behind an axis of one sample. */
    TILE_BUDGET;

    /** Returns a new tensor, or a view where nothing moves. {@code counts} has each picture's share of the first axis. */
    Tensor stack(Tensor flat, long[] counts, Settings settings) {
        long longest = Arrays.stream(counts).max().orElse(0);
        long[] outer = switch (this) {
            case AS_THEY_COME -> new long[] {flat.size(0)};
            case ONE_SAMPLE -> new long[] {1, flat.size(0)};
            case LONGEST -> new long[] {counts.length, longest};
            case PATCH_BUDGET -> new long[] {counts.length, new Sizes(settings).patchBudget()};
            case TILE_BUDGET -> new long[] {1, counts.length, settings.count("max_image_tiles")};
        };
        long[] shape = LongStream.concat(
                        Arrays.stream(outer), Arrays.stream(flat.shape()).skip(1))
                .toArray();
        long slot = outer[outer.length - 1];
        if (this == AS_THEY_COME || this == ONE_SAMPLE || Arrays.stream(counts).allMatch(count -> count == slot)) {
            return flat.reshape(shape);
        }
        if (longest > slot) {
            throw new IllegalArgumentException(
                    "a picture is so thin that it has " + longest + " patches; the budget is " + slot);
        }
        Tensor padded = flat.context().allocate(flat.dtype(), shape);
        try {
            Tensor from = flat.reshape(flat.size(0), -1);
            Tensor to = padded.reshape(counts.length * slot, -1);
            long done = 0;
            for (int picture = 0; picture < counts.length; done += counts[picture++]) {
                Ops.copyInto(
                        from.slice(0, done, done + counts[picture]),
                        to.slice(0, picture * slot, picture * slot + counts[picture]));
            }
            return padded;
        } catch (RuntimeException | Error failure) {
            padded.close();
            throw failure;
        }
    }
}
