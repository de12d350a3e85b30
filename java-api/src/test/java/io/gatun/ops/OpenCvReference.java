package io.gatun.ops;

/** OpenCV's linear resize of bytes in plain Java, on levels shaped [outer, height, width, inner]. */
final class OpenCvReference {
    private OpenCvReference() {}

    static double[] resize(double[] in, int[] shape, int height, int width) {
        return resize(in, shape, height, width, (double) height / shape[1], (double) width / shape[2]);
    }

    static double[] resize(double[] in, int[] shape, int height, int width, double heightScale, double widthScale) {
        int inner = shape[3];
        double[] out = new double[shape[0] * height * width * inner];
        for (int at = 0; at < out.length; at++) {
            int[] across = taps(at / inner % width, shape[2], widthScale, true);
            int[] down = taps(at / inner / width % height, shape[1], heightScale, false);
            int sum = 2;
            for (int tap = 0; tap < 2; tap++) {
                int line = (at / inner / width / height * shape[1] + down[tap]) * shape[2] * inner + at % inner;
                int row =
                        across[2] * (int) in[line + across[0] * inner] + across[3] * (int) in[line + across[1] * inner];
                sum += (down[2 + tap] * (row >> 4)) >> 16;
            }
            out[at] = sum >> 2;
        }
        return out;
    }

    /** Two inputs and their two weights. */
    private static int[] taps(int i, int n, double scale, boolean across) {
        float x = (float) ((i + 0.5) * (1 / scale) - 0.5);
        int j = (int) Math.floor(x);
        float t = across && (j < 0 || j >= n - 1) ? 0 : x - j;
        return new int[] {
            Math.clamp(j, 0, n - 1),
            Math.clamp(j + 1L, 0, n - 1),
            (int) Math.rint((1 - t) * 2048),
            (int) Math.rint(t * 2048)
        };
    }
}
