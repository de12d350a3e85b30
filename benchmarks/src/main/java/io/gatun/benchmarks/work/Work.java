package io.gatun.benchmarks.work;

import io.gatun.DType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** One call of an operator, described without any library. */
public sealed interface Work {
    List<Operand> inputs();

    Operand output();

    /** The compulsory bytes: each input read once, and the output written once. */
    default long bytes() {
        return inputs().stream().mapToLong(Operand::bytes).sum() + output().bytes();
    }

    /** The baseline. */
    record Copy(Operand output) implements Work {
        /** Floats that one CPU work-item copies. The size of a copy is a multiple of it. */
        public static final int PIECE = 16384;

        /** A copy whose reads and writes add up to about {@code bytes}. */
        public static Copy moving(long bytes) {
            return new Copy(Operand.f32(Math.ceilDiv(bytes, 2L * Float.BYTES * PIECE) * PIECE));
        }

        @Override
        public List<Operand> inputs() {
            return List.of(output);
        }
    }

    record Hypot(Operand output) implements Work {
        @Override
        public List<Operand> inputs() {
            return List.of(output, output);
        }
    }

    enum Kind {
        MEAN,
        LENGTH,
        NORMALIZE,
        /** With a scale for each position along the reduced axes. */
        NORMALIZE_SCALED
    }

    /** Over the adjacent axes {@code from} up to but not including {@code to}. */
    record Reduce(Kind kind, Operand x, int from, int to) implements Work {
        public int[] axes() {
            return IntStream.range(from, to).toArray();
        }

        public long outer() {
            return x.count(0, from);
        }

        public long length() {
            return x.count(from, to);
        }

        public long inner() {
            return x.count(to, x.rank());
        }

        public boolean normalizes() {
            return kind == Kind.NORMALIZE || kind == Kind.NORMALIZE_SCALED;
        }

        @Override
        public List<Operand> inputs() {
            if (kind != Kind.NORMALIZE_SCALED) {
                return List.of(x);
            }
            List<Long> scale = IntStream.range(0, x.rank())
                    .mapToObj(axis -> axis >= from && axis < to ? x.size(axis) : 1L)
                    .toList();
            return List.of(x, new Operand(x.dtype(), scale));
        }

        @Override
        public Operand output() {
            if (normalizes()) {
                return x;
            }
            List<Long> kept = new ArrayList<>(x.sizes());
            kept.subList(from, to).clear();
            return new Operand(x.dtype(), kept);
        }
    }

    /** A linear resize between pixel centres, of NCHW or NHWC. */
    record Linear(Operand x, boolean channelsLast, int height, int width) implements Work {
        public int heightAxis() {
            return channelsLast ? 1 : 2;
        }

        public int sourceHeight() {
            return (int) x.size(heightAxis());
        }

        public int sourceWidth() {
            return (int) x.size(heightAxis() + 1);
        }

        /** Where output position {@code i} of {@code resized} falls among {@code source} positions. */
        public static double coordinate(long i, int source, int resized) {
            return Math.clamp((i + 0.5) * source / resized - 0.5, 0, source - 1);
        }

        @Override
        public List<Operand> inputs() {
            return List.of(x);
        }

        @Override
        public Operand output() {
            long[] shape = x.shape();
            shape[heightAxis()] = height;
            shape[heightAxis() + 1] = width;
            return Operand.of(x.dtype(), shape);
        }
    }

    /** An antialiased bicubic shrink, which for U8 is Pillow's. */
    record Shrink(Linear sizes) implements Work {
        @Override
        public List<Operand> inputs() {
            return sizes.inputs();
        }

        @Override
        public Operand output() {
            return sizes.output();
        }
    }

    /** A masked mean over tokens, normalised. */
    record Pool(int batch, int tokens, int width) implements Work {
        @Override
        public List<Operand> inputs() {
            return List.of(Operand.f32(batch, tokens, width), Operand.of(DType.I64, batch, tokens));
        }

        @Override
        public Operand output() {
            return Operand.f32(batch, width);
        }
    }

    /** The best rows by dot product. The output is their scores. */
    record Search(Operand corpus, int queries) implements Work {
        public static final int BEST = 10;

        @Override
        public List<Operand> inputs() {
            return List.of(corpus, Operand.of(corpus.dtype(), queries, corpus.size(1)));
        }

        @Override
        public Operand output() {
            return Operand.f32(queries, BEST);
        }
    }

    /** Each pixel's class, after a resize of NCHW logits. */
    record Argmax(Linear resize) implements Work {
        @Override
        public List<Operand> inputs() {
            return resize.inputs();
        }

        @Override
        public Operand output() {
            return Operand.of(DType.I32, resize.x().size(0), resize.height(), resize.width());
        }
    }

    enum Model {
        YOLO,
        CLIP
    }

    /** A model's input from 1080p frames, which are NV12 or else RGB. CLIP's from RGB is {@link Clip}. */
    record Frames(int frames, boolean nv12, Model model) implements Work {
        /** YOLO's side. It is a third of the width, so each pixel of the letterbox is the middle one of 3 by 3. */
        public static final int SIDE = 640;

        public static final int ROWS = Clip.HEIGHT / 3;

        @Override
        public List<Operand> inputs() {
            return nv12
                    ? List.of(Operand.of(DType.U8, frames, Clip.HEIGHT * 3 / 2, Clip.WIDTH))
                    : new Clip(frames).inputs();
        }

        @Override
        public Operand output() {
            return model == Model.YOLO ? Operand.f32(frames, 3, SIDE, SIDE) : new Clip(frames).output();
        }

        /** Counts only the rows and columns that the filter reaches. */
        @Override
        public long bytes() {
            long read = model == Model.YOLO
                    ? (nv12 ? 2L : 3L) * frames * ROWS * Clip.WIDTH
                    : (new Clip(frames).bytes() - output().bytes()) / (nv12 ? 2 : 1);
            return read + output().bytes();
        }
    }

    /** CLIP's preprocessing of 1080p frames. */
    record Clip(int frames) implements Work {
        public static final int HEIGHT = 1080;
        public static final int WIDTH = 1920;
        public static final int SIDE = 224;
        public static final int RESIZED_WIDTH = SIDE * WIDTH / HEIGHT;
        public static final int LEFT = (RESIZED_WIDTH - SIDE) / 2;
        public static final List<Double> MEAN = List.of(0.48145466, 0.4578275, 0.40821073);
        public static final List<Double> STD = List.of(0.26862954, 0.26130258, 0.27577711);

        @Override
        public List<Operand> inputs() {
            return List.of(Operand.of(DType.U8, frames, HEIGHT, WIDTH, 3));
        }

        @Override
        public Operand output() {
            return Operand.f32(frames, 3, SIDE, SIDE);
        }

        /** Counts only the columns that the crop's filter reaches. */
        @Override
        public long bytes() {
            int columns = new BicubicTaps(LEFT + SIDE - 1, WIDTH, RESIZED_WIDTH).to
                    - new BicubicTaps(LEFT, WIDTH, RESIZED_WIDTH).from;
            return 3L * frames * HEIGHT * columns + output().bytes();
        }
    }
}
