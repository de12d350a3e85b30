package io.gatun.examples.demo;

import java.awt.Color;
import java.awt.GradientPaint;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.image.BufferedImage;

/** A picture in which each result is easy to judge: hues that fade towards black, and sharp shapes. */
final class TestPicture {
    private TestPicture() {}

    static BufferedImage draw() {
        BufferedImage image = new BufferedImage(1280, 960, BufferedImage.TYPE_INT_RGB);
        Graphics2D pen = image.createGraphics();
        pen.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
        for (int bar = 0; bar < 8; bar++) {
            float hue = bar / 8f;
            pen.setPaint(new GradientPaint(
                    0, 0, Color.getHSBColor(hue, 0.8f, 1), 0, 960, Color.getHSBColor(hue, 0.8f, 0.15f)));
            pen.fillRect(160 * bar, 0, 160, 960);
        }
        for (int ring = 0; ring < 6; ring++) {
            int radius = 300 - 50 * ring;
            pen.setPaint(ring % 2 == 0 ? Color.WHITE : Color.DARK_GRAY);
            pen.fillOval(640 - radius, 480 - radius, 2 * radius, 2 * radius);
        }
        pen.setPaint(Color.BLACK);
        pen.fillPolygon(new int[] {60, 300, 60}, new int[] {60, 60, 300}, 3);
        pen.dispose();
        return image;
    }
}
