package io.gatun.imageio;

import io.gatun.Context;
import io.gatun.DType;
import io.gatun.Tensor;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import javax.imageio.ImageIO;
import javax.imageio.stream.ImageOutputStream;
import javax.imageio.stream.MemoryCacheImageOutputStream;

/** Moves pictures into and out of u8 tensors of shape {@code [height, width, channels]}. */
public final class Pictures {
    private Pictures() {}

    /**
     * Decodes a file as {@link PictureDecoder} does with its default limit.
     *
     * @param context the context that is to own the tensor
     * @param file a JPEG, PNG, WebP, GIF, BMP or TIFF file, under any name
     * @return the upright picture as u8 {@code [height, width, 3]}, which the caller closes
     * @throws IOException naming the file, if it is unreadable, damaged or too large
     */
    public static Tensor read(Context context, Path file) throws IOException {
        return new PictureDecoder().decode(file).toTensor(context);
    }

    /**
     * Decodes the contents of a file as {@link PictureDecoder} does with its default limit.
     *
     * @param context the context that is to own the tensor
     * @param contents the bytes of a JPEG, PNG, WebP, GIF, BMP or TIFF file
     * @return the upright picture as u8 {@code [height, width, 3]}, which the caller closes
     * @throws IOException if the picture is damaged or too large
     */
    public static Tensor read(Context context, byte[] contents) throws IOException {
        return new PictureDecoder().decode(contents).toTensor(context);
    }

    /**
     * Copies an image's stored values, with no gamma or colour profile applied. Alpha is dropped and grey is repeated.
     *
     * @param context the context that is to own the tensor
     * @param image an image of any type
     * @return the picture as u8 {@code [height, width, 3]}, which the caller closes
     */
    public static Tensor read(Context context, BufferedImage image) {
        return Orientation.UPRIGHT
                .apply(image.getWidth(), image.getHeight(), RgbRows.of(image))
                .toTensor(context);
    }

    /**
     * Copies a tensor into an image.
     *
     * @param picture u8 {@code [height, width, channels]} with 1 (grey), 3 (RGB) or 4 (RGBA) channels, or grey
     *     {@code [height, width]}; any view
     * @return an image that holds the same values
     * @throws IllegalArgumentException if the tensor has another type or shape, or is empty
     */
    public static BufferedImage toImage(Tensor picture) {
        long channels = picture.rank() == 2 ? 1 : picture.rank() == 3 ? picture.size(2) : 0;
        if (picture.dtype() != DType.U8
                || picture.elementCount() == 0
                || channels < 1
                || channels == 2
                || channels > 4) {
            throw new IllegalArgumentException("the picture is " + picture.dtype() + " "
                    + Arrays.toString(picture.shape())
                    + "; expected U8 [height, width] or [height, width, 1, 3 or 4], and not empty");
        }
        byte[] values = picture.toByteArray();
        int type = channels == 1
                ? BufferedImage.TYPE_BYTE_GRAY
                : channels == 3 ? BufferedImage.TYPE_3BYTE_BGR : BufferedImage.TYPE_4BYTE_ABGR;
        BufferedImage image = new BufferedImage((int) picture.size(1), (int) picture.size(0), type);
        image.getRaster().setDataElements(0, 0, image.getWidth(), image.getHeight(), values);
        return image;
    }

    /**
     * Writes a tensor as a PNG file.
     *
     * @param picture a tensor that {@link #toImage} accepts
     * @param file the file to create or replace
     * @throws IOException if the file cannot be written
     */
    public static void writePng(Tensor picture, Path file) throws IOException {
        ByteArrayOutputStream png = new ByteArrayOutputStream();
        try (ImageOutputStream out = new MemoryCacheImageOutputStream(png)) {
            ImageIO.write(toImage(picture), "png", out);
        }
        Files.write(file, png.toByteArray());
    }
}
