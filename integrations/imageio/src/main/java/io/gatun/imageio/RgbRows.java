package io.gatun.imageio;

import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.DataBuffer;
import java.awt.image.IndexColorModel;
import java.awt.image.Raster;

/** A picture's stored rows, as packed {@code 0xRRGGBB} values whose top byte means nothing. */
interface RgbRows {
    void read(int y, int[] row);

    /** Reads the raster where it can, since {@code getRGB} applies a gamma to grey and a colour profile to RGB. */
    static RgbRows of(BufferedImage image) {
        ColorModel model = image.getColorModel();
        int storage = image.getSampleModel().getDataType();
        boolean plain = !(model instanceof IndexColorModel)
                && !model.isAlphaPremultiplied()
                && (storage == DataBuffer.TYPE_BYTE
                        || storage == DataBuffer.TYPE_USHORT
                        || storage == DataBuffer.TYPE_INT);
        RgbRows converted = (y, row) -> image.getRGB(0, y, row.length, 1, row, 0, row.length);
        if (!plain) {
            return converted;
        }
        return switch (model.getColorSpace().getType()) {
            case ColorSpace.TYPE_GRAY -> of(image.getRaster(), Channels.GREY);
            case ColorSpace.TYPE_RGB -> of(image.getRaster(), Channels.RGB);
            case ColorSpace.TYPE_CMYK -> of(image.getRaster(), Channels.CMYK);
            default -> converted;
        };
    }

    static RgbRows of(Raster raster, Channels channels) {
        int bands = raster.getNumBands();
        int[] depths = raster.getSampleModel().getSampleSize();
        int[] samples = new int[Math.multiplyExact(raster.getWidth(), bands)];
        return (y, row) -> {
            raster.getPixels(raster.getMinX(), raster.getMinY() + y, row.length, 1, samples);
            for (int band = 0; band < bands; band++) {
                int depth = depths[band];
                for (int at = band; depth != 8 && at < samples.length; at += bands) {
                    samples[at] = depth > 8 ? samples[at] >>> (depth - 8) : samples[at] * 255 / ((1 << depth) - 1);
                }
            }
            for (int x = 0; x < row.length; x++) {
                row[x] = channels.rgb(samples, x * bands);
            }
        };
    }
}
