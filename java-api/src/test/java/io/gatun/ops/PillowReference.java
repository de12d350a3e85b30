package io.gatun.ops;

import io.gatun.ops.Resize.Method;

/** Pillow's {@code Image.resize} in plain Java, one axis at a time, on levels shaped [outer, height, width, inner]. */
final class PillowReference {
    static final Method[] METHODS = {
        Method.PILLOW_NEAREST, Method.PILLOW_BOX, Method.PILLOW_BILINEAR, Method.PILLOW_BICUBIC, Method.PILLOW_LANCZOS
    };

    private PillowReference() {}

    static double[] resize(Method method, double[] in, int[] shape, int height, int width) {
        int inner = shape[3];
        if (shape[1] > 100 * shape[2] && height < shape[1]) {
            return along(method, along(method, in, shape[1], height, shape[2] * inner), shape[2], width, inner);
        }
        return along(method, along(method, in, shape[2], width, inner), shape[1], height, width * inner);
    }

    private static double[] along(Method method, double[] in, int n, int m, int inner) {
        if (n == m) {
            return in;
        }
        int outer = in.length / n / inner;
        double[] out = new double[outer * m * inner];
        double r = (double) n / m;
        double p = r / 2;
        for (int i = 0; i < m; i++, p += r) {
            double f = Math.max(r, 1);
            double c = (i + 0.5) * r;
            boolean nearest = method == Method.PILLOW_NEAREST;
            int from = nearest ? (int) p : Math.max((int) (c - radius(method) * f + 0.5), 0);
            int to = nearest ? from + 1 : Math.min((int) (c + radius(method) * f + 0.5), n);
            double[] w = new double[to - from];
            double total = 0;
            for (int j = from; j < to; j++) {
                w[j - from] = nearest ? 1 : kernel(method, (j - c + 0.5) * (1 / f));
                total += w[j - from];
            }
            for (int line = 0; line < outer * inner; line++) {
                int sum = 1 << 21;
                for (int j = from; j < to; j++) {
                    double weight = w[j - from] / total;
                    int k = (int) (weight * (1 << 22) + Math.copySign(0.5, weight));
                    sum += k * (int) in[(line / inner * n + j) * inner + line % inner];
                }
                out[(line / inner * m + i) * inner + line % inner] = Math.clamp(sum >> 22, 0, 255);
            }
        }
        return out;
    }

    private static double radius(Method method) {
        return switch (method) {
            case PILLOW_BOX -> 0.5;
            case PILLOW_BILINEAR -> 1;
            case PILLOW_BICUBIC -> 2;
            default -> 3;
        };
    }

    private static double kernel(Method method, double x) {
        double d = Math.abs(x);
        return switch (method) {
            case PILLOW_BOX -> -0.5 < x && x <= 0.5 ? 1 : 0;
            case PILLOW_BILINEAR -> d < 1 ? 1 - d : 0;
            case PILLOW_BICUBIC ->
                d <= 1 ? 1.5 * d * d * d - 2.5 * d * d + 1 : d < 2 ? -0.5 * (d * d * d - 5 * d * d + 8 * d - 4) : 0;
            default ->
                d == 0
                        ? 1
                        : d < 3 ? 3 * Math.sin(Math.PI * d) * Math.sin(Math.PI * d / 3) / Math.pow(Math.PI * d, 2) : 0;
        };
    }
}
