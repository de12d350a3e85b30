package io.gatun.examples.demo;

import io.gatun.Context;
import io.gatun.DType;
import io.gatun.Device;
import io.gatun.DeviceKernel;
import io.gatun.Grid;
import io.gatun.Tensor;
import io.gatun.examples.demo.Sheet.Panel;
import io.gatun.ops.Axes;
import io.gatun.ops.Normalize;
import io.gatun.ops.Ops;
import io.gatun.ops.Preprocess;
import io.gatun.ops.Resize;
import java.awt.image.BufferedImage;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Runs the operators on one picture, and turns each result into something to look at. */
final class Analysis {
    private static final int GROUP = 64;
    private static final String GRADIENTS = """
            /* Central differences, with the edge pixels repeated. */
            __kernel void gradients(__global const float *in, int width, int height,
                                    __global float *dx, __global float *dy) {
                int i = get_global_id(0), x = i % width, y = i / width;
                if (y >= height) return;
                dx[i] = (in[y * width + min(x + 1, width - 1)] - in[y * width + max(x - 1, 0)]) / 2;
                dy[i] = (in[min(y + 1, height - 1) * width + x] - in[max(y - 1, 0) * width + x]) / 2;
            }
            """;

    private final Context context;
    private final @Nullable DeviceKernel gradients;

    Analysis(Context context) {
        this.context = context;
        this.gradients = context.device().equals(Device.builtIn()) ? null : context.kernel(GRADIENTS, "gradients");
    }

    /** The edges need a kernel of our own, and so an OpenCL device. */
    boolean findsEdges() {
        return gradients != null;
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
                Tensor modelInput = Ops.preprocess(List.of(picture), Preprocess.clip())) {
            float[] colour = mean.toFloatArray();
            List<Panel> panels = new ArrayList<>(List.of(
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
                            show(modelInput.reshape(3, 224, 224).permute(1, 2, 0), -2, 2))));
            if (findsEdges()) {
                try (Tensor edges = edgeStrength(brightness, width, height)) {
                    panels.add(
                            new Panel("Edge strength", "Ops.hypot(dx, dy), after a custom kernel", show(edges, 0, 80)));
                }
            }
            return panels;
        }
    }

    Tensor edgeStrength(Tensor brightness, int width, int height) {
        try (Tensor dx = context.allocate(DType.F32, height, width);
                Tensor dy = context.allocate(DType.F32, height, width)) {
            Grid grid = Grid.of(Math.ceilDiv(dx.elementCount(), GROUP) * GROUP).inGroups(GROUP);
            Objects.requireNonNull(gradients).launch(grid, brightness, width, height, dx, dy);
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
