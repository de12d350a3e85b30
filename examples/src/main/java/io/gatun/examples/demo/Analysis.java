package io.gatun.examples.demo;

import io.gatun.Context;
import io.gatun.DType;
import io.gatun.Tensor;
import io.gatun.examples.demo.Sheet.Panel;
import io.gatun.ops.Axes;
import io.gatun.ops.Normalize;
import io.gatun.ops.Ops;
import io.gatun.ops.Preprocess;
import io.gatun.ops.Resize;
import java.awt.image.BufferedImage;
import java.util.List;

/** Runs the operators on one picture, and turns each result into something to look at. */
final class Analysis {
    private final Context context;

    Analysis(Context context) {
        this.context = context;
    }

    /** Takes u8 {@code [height, width, 3]}. */
    List<Panel> panels(Tensor picture) {
        double scale = (double) Sheet.PANEL / Math.max(picture.size(0), picture.size(1));
        int height = (int) Math.max(1, Math.round(picture.size(0) * scale));
        int width = (int) Math.max(1, Math.round(picture.size(1) * scale));
        try (Tensor resized = Ops.resize(picture, Resize.to(Resize.Method.PILLOW_BILINEAR, height, width));
                Tensor rgb = Ops.convert(resized, DType.F32);
                Tensor mean = Ops.mean(rgb, Axes.of(0, 1));
                Tensor brightness = Ops.length(rgb, Axes.of(2));
                Tensor chromaticity = Ops.normalize(rgb, Normalize.over(2));
                Tensor edges = edgeStrength(brightness, width, height);
                Tensor modelInput = Ops.preprocess(List.of(picture), Preprocess.clip())) {
            float[] colour = mean.toFloatArray();
            return List.of(
                    new Panel("Resized to " + width + " × " + height, "Ops.resize, PILLOW_BILINEAR", show(rgb, 0, 255)),
                    new Panel(
                            "Mean colour: %.0f, %.0f, %.0f".formatted(colour[0], colour[1], colour[2]),
                            "Ops.mean(rgb, Axes.of(0, 1))",
                            paint(width, height, (_, channel) -> colour[channel])),
                    new Panel("Brightness", "Ops.length(rgb, Axes.of(2))", show(brightness, 0, 255 * Math.sqrt(3))),
                    new Panel("Chromaticity", "Ops.normalize(rgb, Normalize.over(2))", show(chromaticity, 0, 1)),
                    new Panel(
                            "Model input, 224 × 224",
                            "Ops.preprocess, CLIP; -2 to 2 as black to white",
                            show(modelInput.reshape(3, 224, 224).permute(1, 2, 0), -2, 2)),
                    new Panel("Edge strength", "Ops.hypot(dx, dy)", show(edges, 0, 80)));
        }
    }

    /** Takes central differences, with the edge pixels repeated. */
    Tensor edgeStrength(Tensor brightness, int width, int height) {
        float[] levels = brightness.toFloatArray();
        float[] across = new float[levels.length];
        float[] down = new float[levels.length];
        for (int i = 0; i < levels.length; i++) {
            across[i] = (levels[i % width < width - 1 ? i + 1 : i] - levels[i % width > 0 ? i - 1 : i]) / 2;
            down[i] = (levels[i / width < height - 1 ? i + width : i] - levels[i >= width ? i - width : i]) / 2;
        }
        try (Tensor dx = context.tensor(across, height, width);
                Tensor dy = context.tensor(down, height, width)) {
            return Ops.hypot(dx, dy);
        }
    }

    /** Shows f32 {@code [height, width]} in grey and {@code [height, width, 3]} in colour. */
    private static BufferedImage show(Tensor tensor, double black, double white) {
        float[] values = tensor.toFloatArray();
        boolean grey = tensor.rank() == 2;
        return paint(
                (int) tensor.size(1),
                (int) tensor.size(0),
                (pixel, channel) -> 255 * (values[grey ? pixel : 3 * pixel + channel] - black) / (white - black));
    }

    private static BufferedImage paint(int width, int height, Levels levels) {
        int[] samples = new int[3 * width * height];
        for (int i = 0; i < samples.length; i++) {
            samples[i] = Math.clamp(Math.round(levels.at(i / 3, i % 3)), 0, 255);
        }
        BufferedImage image = new BufferedImage(width, height, BufferedImage.TYPE_INT_RGB);
        image.getRaster().setPixels(0, 0, width, height, samples);
        return image;
    }

    private interface Levels {
        double at(int pixel, int channel);
    }
}
