package io.gatun.internal.picture;

import io.gatun.internal.geometry.Orientation;
import io.gatun.internal.geometry.Rectangle;
import io.gatun.internal.picture.codec.Backdrop;
import io.gatun.internal.picture.codec.Canvas;
import io.gatun.internal.picture.codec.Channels;
import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.DataBuffer;
import java.awt.image.IndexColorModel;
import java.awt.image.Raster;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Copies a {@code BufferedImage}'s stored values. */
public final class AwtImages {
    private AwtImages() {}

    /** Reads the raster where it can, since {@code getRGB} applies a gamma to grey and a colour profile to RGB. */
    public static void copy(BufferedImage image, MemorySegment rgb) {
        int width = image.getWidth();
        int height = image.getHeight();
        Canvas canvas = Canvas.upright(
                rgb, width, height, Orientation.UPRIGHT, Rectangle.at(0, 0, height, width), 0, Backdrop.NONE);
        Channels channels = storedChannels(image);
        Raster raster = image.getRaster();
        int[] depths = raster.getSampleModel().getSampleSize();
        int[] row = new int[Math.multiplyExact(width, depths.length)];
        for (int y = 0; y < height; y++) {
            if (channels == null) {
                image.getRGB(0, y, width, 1, row, 0, width);
                canvas.putRow(y, x -> row[x]);
            } else {
                raster.getPixels(raster.getMinX(), raster.getMinY() + y, width, 1, row);
                Channels.toLevels(row, depths);
                canvas.putRow(y, x -> channels.rgb(row, x * depths.length));
            }
        }
    }

    private static @Nullable Channels storedChannels(BufferedImage image) {
        ColorModel model = image.getColorModel();
        int storage = image.getSampleModel().getDataType();
        if (model instanceof IndexColorModel
                || model.isAlphaPremultiplied()
                || (storage != DataBuffer.TYPE_BYTE
                        && storage != DataBuffer.TYPE_USHORT
                        && storage != DataBuffer.TYPE_INT)) {
            return null;
        }
        return switch (model.getColorSpace().getType()) {
            case ColorSpace.TYPE_GRAY -> Channels.GREY;
            case ColorSpace.TYPE_RGB -> Channels.RGB;
            case ColorSpace.TYPE_CMYK -> Channels.CMYK;
            default -> null;
        };
    }
}
