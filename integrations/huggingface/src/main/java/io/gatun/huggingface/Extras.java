package io.gatun.huggingface;

import io.gatun.Access;
import io.gatun.Context;
import io.gatun.DType;
import io.gatun.Mapping;
import io.gatun.Tensor;
import io.gatun.ops.Preprocess;
import io.gatun.ops.Preprocess.Size;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Makes the tensors beside a batch's {@code pixel_values}, which follow from its pictures' sizes alone. */
record Extras(Settings settings, Preprocess recipe, boolean pillow, Context context, List<Size> pictures) {
    /** Returns each picture's frames, or its patches. */
    long[] counts() {
        return pictures.stream().mapToLong(this::count).toArray();
    }

    Tensor make(Extra extra) {
        int count = pictures.size();
        return switch (extra) {
            case PIXEL_MASK -> {
                long[] shape = recipe.shape(pictures);
                List<Size> sizes = pictures.stream().map(this::resized).toList();
                LongUnaryOperator ones = row -> {
                    Size size = sizes.get((int) (row / shape[2]));
                    return row % shape[2] < size.height() ? size.width() : 0;
                };
                yield mask(DType.I64, ones, count, shape[2], shape[3]);
            }
            case FRAME_MASK -> {
                long[] shape = recipe.shape(pictures);
                yield mask(pillow ? DType.I64 : DType.F32, _ -> shape[3], 1, shape[0], shape[2], shape[3]);
            }
            case PATCH_MASK -> mask(DType.I64, this::countAt, count, new Sizes(settings).patchBudget());
            case TILE_MASK -> mask(DType.I64, this::countAt, 1, count, settings.count("max_image_tiles"));
            case ORIGINAL_SIZES -> table(Extras::sides, count, 2);
            case RESIZED_SIZES -> table(size -> sides(resized(size)), count, 2);
            case PATCH_GRIDS -> table(size -> sides(patches(size)), count, 2);
            case VIDEO_GRIDS -> table(size -> LongStream.concat(LongStream.of(1), sides(patches(size))), count, 3);
            case PATCH_POSITIONS -> table(this::positions, count, new Sizes(settings).patchBudget(), 2);
            case ONES -> numbers(_ -> 1, count);
            case MERGE_SIZES -> numbers(_ -> settings.count("merge_size"), count);
            case FRAME_COUNTS -> numbers(this::count, count);
            case CROP_COUNTS -> numbers(size -> count(size) - 1, count);
            case TOKEN_COUNTS ->
                numbers(
                        size -> count(size) * settings.count("max_soft_tokens") / new Sizes(settings).patchBudget(),
                        count);
            case TILE_COUNTS -> numbers(this::count, 1, count);
            case GRID_NUMBERS -> numbers(this::gridNumber, 1, count);
            case GRID_ROWS -> numbers(size -> count(size) == 1 ? 0 : grid(size).height(), 1, count);
            case GRID_COLUMNS ->
                numbers(size -> count(size) == 1 ? 0 : grid(size).width(), 1, count);
        };
    }

    private long count(Size picture) {
        return recipe.shape(List.of(picture))[0];
    }

    private long countAt(long index) {
        return count(pictures.get((int) index));
    }

    private Size resized(Size picture) {
        return recipe.resized(picture.height(), picture.width());
    }

    private Size grid(Size picture) {
        return recipe.tileGrid(picture.height(), picture.width());
    }

    private Size patches(Size picture) {
        int side = new Sizes(settings).patch();
        return new Size(resized(picture).height() / side, resized(picture).width() / side);
    }

    /** Counts from 1 through all the grids that the budget allows, by rows and then by columns. */
    private long gridNumber(Size picture) {
        int most = settings.count("max_image_tiles");
        return IntStream.range(1, (int) grid(picture).height())
                        .map(rows -> most / rows)
                        .sum()
                + grid(picture).width();
    }

    private LongStream positions(Size picture) {
        Size grid = patches(picture);
        return LongStream.range(0, 2L * new Sizes(settings).patchBudget())
                .map(i -> i / 2 >= grid.height() * grid.width()
                        ? -1
                        : i % 2 == 0 ? i / 2 % grid.width() : i / 2 / grid.width());
    }

    private static LongStream sides(Size size) {
        return LongStream.of(size.height(), size.width());
    }

    private Tensor numbers(ToLongFunction<Size> number, long... shape) {
        return context.tensor(pictures.stream().mapToLong(number).toArray(), shape);
    }

    private Tensor table(Function<Size, LongStream> row, long... shape) {
        return context.tensor(pictures.stream().flatMapToLong(row).toArray(), shape);
    }

    /** Returns a tensor of I64 or F32 in which each row of the last axis starts with some ones, and goes on with zeros. */
    private Tensor mask(DType type, LongUnaryOperator onesInRow, long... shape) {
        int length = Math.toIntExact(shape[shape.length - 1]);
        Tensor mask = context.allocate(type, shape);
        try (Mapping mapping = mask.map(Access.WRITE)) {
            MemorySegment ones = ones(type, length);
            mapping.segment().fill((byte) 0);
            for (long row = 0; row < mask.elementCount() / length; row++) {
                long bytes = Math.min(onesInRow.applyAsLong(row), length) * type.byteSize();
                MemorySegment.copy(ones, 0, mapping.segment(), row * ones.byteSize(), bytes);
            }
        } catch (RuntimeException | Error failure) {
            mask.close();
            throw failure;
        }
        return mask;
    }

    private static MemorySegment ones(DType type, int length) {
        if (type == DType.I64) {
            return MemorySegment.ofArray(
                    LongStream.generate(() -> 1).limit(length).toArray());
        }
        float[] ones = new float[length];
        Arrays.fill(ones, 1);
        return MemorySegment.ofArray(ones);
    }
}
