package io.gatun.examples.demo;

import java.awt.Color;
import java.awt.Font;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.imageio.ImageIO;

/** Lays labelled panels out in a grid, and saves it as a PNG. */
final class Sheet {
    /** The longer side of a panel. */
    static final int PANEL = 384;

    /** Servers often have none, and Java then throws on any text. */
    static final boolean HAS_FONTS = hasFonts();

    private static final int COLUMNS = 3;
    private static final int GAP = 20;
    private static final int HEADING = 76;
    private static final int CAPTION = 46;

    record Panel(String label, String call, BufferedImage image) {}

    private Sheet() {}

    static void write(String title, String subtitle, List<Panel> panels, Path file) throws IOException {
        int tallest =
                panels.stream().mapToInt(panel -> panel.image.getHeight()).max().orElse(0);
        int rowHeight = CAPTION + tallest + GAP;
        BufferedImage sheet = new BufferedImage(
                GAP + COLUMNS * (PANEL + GAP),
                HEADING + Math.ceilDiv(panels.size(), COLUMNS) * rowHeight,
                BufferedImage.TYPE_INT_RGB);
        Graphics2D pen = sheet.createGraphics();
        pen.setRenderingHint(RenderingHints.KEY_TEXT_ANTIALIASING, RenderingHints.VALUE_TEXT_ANTIALIAS_ON);
        pen.setColor(new Color(0xf4f4f2));
        pen.fillRect(0, 0, sheet.getWidth(), sheet.getHeight());
        caption(pen, title, subtitle, 20, GAP, 14);
        for (int i = 0; i < panels.size(); i++) {
            Panel panel = panels.get(i);
            int x = GAP + i % COLUMNS * (PANEL + GAP);
            int y = HEADING + i / COLUMNS * rowHeight;
            caption(pen, panel.label, panel.call, 15, x, y);
            pen.drawImage(panel.image, x, y + CAPTION, null);
        }
        pen.dispose();
        try (OutputStream out = Files.newOutputStream(file)) {
            ImageIO.write(sheet, "png", out);
        }
    }

    private static boolean hasFonts() {
        Graphics2D pen = new BufferedImage(1, 1, BufferedImage.TYPE_INT_RGB).createGraphics();
        try {
            pen.drawString("x", 0, 0);
            return true;
        } catch (RuntimeException | Error noFonts) {
            return false;
        } finally {
            pen.dispose();
        }
    }

    private static void caption(Graphics2D pen, String first, String second, int size, int x, int top) {
        if (!HAS_FONTS) {
            return;
        }
        pen.setColor(new Color(0x1a1a1a));
        pen.setFont(new Font(Font.SANS_SERIF, Font.BOLD, size));
        pen.drawString(first, x, top + size);
        pen.setColor(new Color(0x555555));
        pen.setFont(new Font(Font.MONOSPACED, Font.PLAIN, 12));
        pen.drawString(second, x, top + size + 20);
    }
}
