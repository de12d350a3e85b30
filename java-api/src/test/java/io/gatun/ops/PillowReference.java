package io.gatun.ops;

import io.gatun.ops.Resize.Method;

/** Pillow's and torchvision's resize in plain Java, one axis at a time, on levels shaped [outer, height, width, inner]. */
final class PillowReference {
    static final Method[] METHODS = {
        Method.PILLOW_NEAREST,
        Method.PILLOW_BOX,
        Method.PILLOW_BILINEAR,
        Method.PILLOW_BICUBIC,
        Method.PILLOW_LANCZOS,
        Method.TORCHVISION_BILINEAR,
        Method.TORCHVISION_BICUBIC,
        Method.TORCHVISION_LANCZOS
    };

    private PillowReference() {}

    static double[] resize(Method method, double[] in, int[] shape, int height, int width) {
        int inner = shape[3];
        if (!isTorchvision(method) && shape[1] > 100 * shape[2] && height < shape[1]) {
            return along(method, along(method, in, shape[1], height, shape[2] * inner), shape[2], width, inner);
        }
        return along(method, along(method, in, shape[2], width, inner), shape[1], height, width * inner);
    }

    /** Takes the left, top, right and bottom of a box inside one HWC picture. */
    static double[] resizeBox(Method method, double[] in, int[] shape, float[] box, int height, int width) {
        double[] across = along(method, in, shape[1], box[0], box[2] - box[0], width, shape[2]);
        return along(method, across, shape[0], box[1], box[3] - box[1], height, width * shape[2]);
    }

    private static double[] along(Method method, double[] in, int n, int m, int inner) {
        return n == m ? in : along(method, in, n, 0, n, m, inner);
    }

    private static double[] along(Method method, double[] in, int n, double start, double length, int m, int inner) {
        double r = length / m;
        double p = start + r / 2;
        int[] first = new int[m];
        double[][] weights = new double[m][];
        double top = 0;
        for (int i = 0; i < m; i++, p += r) {
            double f = Math.max(r, 1);
            double c = start + (i + 0.5) * r;
            boolean nearest = method == Method.PILLOW_NEAREST;
            int from = nearest ? (int) p : Math.max((int) (c - radius(method) * f + 0.5), 0);
            int to = nearest ? from + 1 : Math.min((int) (c + radius(method) * f + 0.5), n);
            double[] w = new double[to - from];
            double total = 0;
            for (int j = from; j < to; j++) {
                w[j - from] = nearest ? 1 : kernel(method, (j - c + 0.5) * (1 / f));
                total += w[j - from];
            }
            for (int k = 0; k < w.length; k++) {
                w[k] /= total;
                top = Math.max(top, w[k]);
            }
            first[i] = from;
            weights[i] = w;
        }
        int bits = 22;
        while (isTorchvision(method) && (int) (0.5 + top * (1 << bits)) >= 1 << 15) {
            bits--;
        }
        double[] out = new double[in.length / n * m];
        for (int at = 0; at < out.length; at++) {
            int i = at / inner % m;
            int sum = 1 << (bits - 1);
            for (int k = 0; k < weights[i].length; k++) {
                int weight = (int) (weights[i][k] * (1 << bits) + Math.copySign(0.5, weights[i][k]));
                sum += weight * (int) in[(at / inner / m * n + first[i] + k) * inner + at % inner];
            }
            out[at] = Math.clamp(sum >> bits, 0, 255);
        }
        return out;
    }

    private static boolean isTorchvision(Method method) {
        return method.name().startsWith("TORCHVISION_");
    }

    private static double radius(Method method) {
        return switch (method) {
            case PILLOW_BOX -> 0.5;
            case PILLOW_BILINEAR, TORCHVISION_BILINEAR -> 1;
            case PILLOW_BICUBIC, TORCHVISION_BICUBIC -> 2;
            default -> 3;
        };
    }

    private static double kernel(Method method, double x) {
        double d = Math.abs(x);
        return switch (method) {
            case PILLOW_BOX -> -0.5 < x && x <= 0.5 ? 1 : 0;
            case PILLOW_BILINEAR, TORCHVISION_BILINEAR -> d < 1 ? 1 - d : 0;
            case PILLOW_BICUBIC, TORCHVISION_BICUBIC ->
                d <= 1 ? 1.5 * d * d * d - 2.5 * d * d + 1 : d < 2 ? -0.5 * (d * d * d - 5 * d * d + 8 * d - 4) : 0;
            default ->
                d == 0
                        ? 1
                        : d < 3 ? 3 * Math.sin(Math.PI * d) * Math.sin(Math.PI * d / 3) / Math.pow(Math.PI * d, 2) : 0;
        };
    }
}
