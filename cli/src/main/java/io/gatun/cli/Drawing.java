package io.gatun.cli;

import io.gatun.Context;
import io.gatun.Tensor;
import io.gatun.imageio.Pictures;
import io.gatun.onnx.Detection;
import io.gatun.onnx.Segmentation;
import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Font;
import java.awt.FontMetrics;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.geom.Rectangle2D;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;

/** Draws a model's answers on their photos. */
final class Drawing {
    /** A photo's name may be as long as its file system allows. */
    private static final int LONGEST_NAME = 50;

    private Drawing() {}

    /** The number keeps photos of one name apart. It makes the folder. */
    static Path fileFor(Path folder, int index, Path photo, String ending) throws IOException {
        int[] name = String.valueOf(photo.getFileName())
                .codePoints()
                .limit(LONGEST_NAME)
                .toArray();
        return Files.createDirectories(folder).resolve(index + "-" + new String(name, 0, name.length) + ending);
    }

    static void boxes(Context context, Path photo, List<Detection> found, Path file) throws IOException {
        BufferedImage image = read(context, photo);
        Graphics2D pen = image.createGraphics();
        float line = Math.max(Math.max(image.getWidth(), image.getHeight()) / 400f, 1.5f);
        pen.setRenderingHint(RenderingHints.KEY_TEXT_ANTIALIASING, RenderingHints.VALUE_TEXT_ANTIALIAS_ON);
        pen.setStroke(new BasicStroke(line));
        pen.setFont(new Font(Font.SANS_SERIF, Font.PLAIN, (int) (8 * line)));
        FontMetrics font = pen.getFontMetrics();
        for (Detection box : found.reversed()) {
            String text = String.format(
                    Locale.ROOT, " %s %.2f ", box.label().name(), box.label().score());
            int left = (int) Math.max(box.left(), 0);
            int top = (int) Math.max(box.top() - font.getHeight(), 0);
            pen.setColor(colour(box.label().index()));
            pen.draw(new Rectangle2D.Double(box.left(), box.top(), box.right() - box.left(), box.bottom() - box.top()));
            pen.fillRect(left, top, font.stringWidth(text), font.getHeight());
            pen.setColor(Color.BLACK);
            pen.drawString(text, left, top + font.getAscent());
        }
        pen.dispose();
        ImageIO.write(image, "png", file.toFile());
    }

    static void mask(Context context, Path photo, Segmentation mask, Path file) throws IOException {
        BufferedImage image = read(context, photo);
        int[] halves = IntStream.range(0, mask.names().size())
                .map(index -> half(colour(index).getRGB()))
                .toArray();
        for (int y = 0; y < image.getHeight(); y++) {
            for (int x = 0; x < image.getWidth(); x++) {
                image.setRGB(x, y, half(image.getRGB(x, y)) + halves[mask.classAt(x, y)]);
            }
        }
        ImageIO.write(image, "png", file.toFile());
    }

    private static BufferedImage read(Context context, Path photo) throws IOException {
        try (Tensor pixels = Pictures.read(context, photo)) {
            return Pictures.toImage(pixels);
        }
    }

    /** Steps of the golden ratio keep neighbouring classes' hues apart. */
    private static Color colour(int index) {
        return Color.getHSBColor(index * 0.618034f, 0.7f, 1);
    }

    private static int half(int rgb) {
        return rgb >> 1 & 0x7f7f7f;
    }
}
