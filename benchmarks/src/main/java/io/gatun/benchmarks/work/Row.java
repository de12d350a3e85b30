package io.gatun.benchmarks.work;

import static io.gatun.benchmarks.work.Operand.f32;

import io.gatun.DType;
import io.gatun.benchmarks.photo.PhotoRow;
import io.gatun.benchmarks.work.Work.Kind;
import io.gatun.benchmarks.work.Work.Reduce;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The rows of the table, in its order. */
public enum Row {
    COPY,
    HYPOT,
    LENGTH_3,
    LENGTH_ROWS,
    NORMALIZE_ROWS,
    NORMALIZE_ROWS_F16,
    NORMALIZE_CHANNELS,
    MEAN_COLUMNS,
    MEAN_SPATIAL,
    RESIZE_UP,
    RESIZE_ODD,
    POOL,
    NORMALIZE_CHANNELS_1,
    NORMALIZE_CHANNELS_64,
    PREPROCESS,
    PREPROCESS_1_THREAD,
    PREPROCESS_32,
    PREPROCESS_32_1_THREAD,
    LETTERBOX,
    LETTERBOX_1_THREAD,
    NV12,
    NV12_1_THREAD,
    NV12_CLIP,
    SEARCH,
    SEARCH_F16,
    SEARCH_8,
    SEARCH_64,
    SEARCH_256,
    RESIZE_ARGMAX,
    LATENCY;

    public static Row named(String label) {
        return Arrays.stream(values())
                .filter(row -> row.label().equals(label))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("there is no row \"" + label + "\"; expected one of "
                        + Stream.concat(
                                        Arrays.stream(values()).map(Row::label),
                                        Arrays.stream(PhotoRow.values()).map(PhotoRow::label))
                                .collect(Collectors.joining(", "))));
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** Only these rows count towards the geometric means. */
    public boolean isMemoryBound() {
        return compareTo(HYPOT) >= 0 && compareTo(POOL) <= 0;
    }

    public boolean isPreprocess() {
        return work(false) instanceof Work.Clip;
    }

    public boolean isOfFrames() {
        return work(false) instanceof Work.Frames;
    }

    public boolean isAfterModel() {
        return work(false) instanceof Work.Search || this == RESIZE_ARGMAX;
    }

    public boolean isOnOneThread() {
        return name().endsWith("_1_THREAD");
    }

    /** Whether the row is there to show how a CPU's threads add up. */
    public boolean comparesThreads() {
        return isOnOneThread()
                || this == PREPROCESS_32
                || this == NORMALIZE_CHANNELS_1
                || this == NORMALIZE_CHANNELS_64;
    }

    public Work work(boolean gpu) {
        Operand rows = f32(gpu ? 262144 : 65536, 768);
        Operand corpus = gpu ? f32(1 << 20, 768) : f32(100_000, 384);
        return switch (this) {
            case COPY -> new Work.Copy(rows);
            case HYPOT -> new Work.Hypot(gpu ? rows : f32(32 << 20));
            case LENGTH_3 -> new Reduce(Kind.LENGTH, f32(gpu ? 64 << 20 : 16 << 20, 3), 1, 2);
            case LENGTH_ROWS -> new Reduce(Kind.LENGTH, rows, 1, 2);
            case NORMALIZE_ROWS -> new Reduce(Kind.NORMALIZE, rows, 1, 2);
            case NORMALIZE_ROWS_F16 -> new Reduce(Kind.NORMALIZE, new Operand(DType.F16, rows.sizes()), 1, 2);
            case NORMALIZE_CHANNELS -> new Reduce(Kind.NORMALIZE_SCALED, f32(gpu ? 128 : 8, 512, 38, 38), 1, 2);
            case NORMALIZE_CHANNELS_1 -> new Reduce(Kind.NORMALIZE_SCALED, f32(1, 512, 38, 38), 1, 2);
            case NORMALIZE_CHANNELS_64 -> new Reduce(Kind.NORMALIZE_SCALED, f32(64, 512, 38, 38), 1, 2);
            case MEAN_COLUMNS -> new Reduce(Kind.MEAN, rows, 0, 1);
            case MEAN_SPATIAL -> new Reduce(Kind.MEAN, f32(gpu ? 1024 : 64, 2048, 7, 7), 2, 4);
            case RESIZE_UP -> new Work.Linear(f32(gpu ? 32 : 4, 256, 64, 64), false, 128, 128);
            case RESIZE_ODD -> new Work.Linear(f32(gpu ? 32 : 4, 3, 720, 1280), false, 487, 866);
            case POOL -> new Work.Pool(gpu ? 512 : 64, 256, 768);
            case PREPROCESS, PREPROCESS_1_THREAD -> new Work.Clip(gpu ? 32 : 1);
            case PREPROCESS_32, PREPROCESS_32_1_THREAD -> new Work.Clip(32);
            case LETTERBOX, LETTERBOX_1_THREAD -> new Work.Frames(gpu ? 32 : 1, false, Work.Model.YOLO);
            case NV12, NV12_1_THREAD -> new Work.Frames(gpu ? 32 : 1, true, Work.Model.YOLO);
            case NV12_CLIP -> new Work.Frames(gpu ? 32 : 1, true, Work.Model.CLIP);
            case SEARCH -> new Work.Search(corpus, 1);
            case SEARCH_F16 -> new Work.Search(new Operand(DType.F16, corpus.sizes()), 1);
            case SEARCH_8 -> new Work.Search(corpus, 8);
            case SEARCH_64 -> new Work.Search(corpus, 64);
            case SEARCH_256 -> new Work.Search(corpus, 256);
            case RESIZE_ARGMAX -> new Work.Argmax(new Work.Linear(f32(gpu ? 4 : 1, 150, 128, 128), false, 1080, 1920));
            case LATENCY -> new Reduce(Kind.NORMALIZE, f32(1, 768), 1, 2);
        };
    }
}
