package io.gatun.imageio;

import io.gatun.Context;
import io.gatun.DType;
import io.gatun.Tensor;
import io.gatun.internal.picture.AwtImages;
import io.gatun.internal.picture.Source;
import io.gatun.internal.picture.batch.Batch;
import io.gatun.ops.Preprocess;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import javax.imageio.ImageIO;
import javax.imageio.stream.ImageOutputStream;
import javax.imageio.stream.MemoryCacheImageOutputStream;

/** Moves pictures into and out of u8 tensors of shape {@code [height, width, channels]}, and makes model input of them. */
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
        return new PictureDecoder().read(context, file);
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
        return new PictureDecoder().read(context, contents);
    }

    /**
     * Turns files into one batch of model input, with the same bits as {@code Ops.preprocess} gives for the pictures that
     * {@link #read(Context, Path)} returns. It decodes on several cores, a few pictures at a time, and only what the recipe
     * shows of each.
     *
     * @param context the context that is to own the batch
     * @param files at least one
     * @param recipe any recipe that takes RGB
     * @return the batch, which the caller closes
     * @throws IOException with the index and the path of the first file that is unreadable, damaged or too large; or an
     *     {@link java.io.InterruptedIOException}, if this thread is interrupted
     */
    public static Tensor preprocessFiles(Context context, List<Path> files, Preprocess recipe) throws IOException {
        return preprocess(
                context, files.stream().map(new PictureDecoder()::source).toList(), recipe);
    }

    /**
     * Turns the contents of files into one batch of model input, as {@link #preprocessFiles} does.
     *
     * @param context the context that is to own the batch
     * @param contents the bytes of each file, at least one
     * @param recipe any recipe that takes RGB
     * @return the batch, which the caller closes
     * @throws IOException with the index of the first picture that is damaged or too large
     */
    public static Tensor preprocessBytes(Context context, List<byte[]> contents, Preprocess recipe) throws IOException {
        return preprocess(
                context, contents.stream().map(new PictureDecoder()::source).toList(), recipe);
    }

    private static Tensor preprocess(Context context, List<Source> sources, Preprocess recipe) throws IOException {
        Batch.Result batch = Batch.run(Handles.engine(context), sources, Handles.planner(recipe), true);
        Map.Entry<Integer, IOException> failure = batch.failures().firstEntry();
        if (failure != null) {

            throw new IOException(
                    "picture " + failure.getKey() + ": " + failure.getValue().getMessage(), failure.getValue());
        }
        return Handles.tensor(context, batch.view());
    }

    /**
     * Copies an image's stored values, with no gamma or colour profile applied. Alpha is dropped and grey is repeated.
     *
     * @param context the context that is to own the tensor
     * @param image an image of any type
     * @return the picture as u8 {@code [height, width, 3]}, which the caller closes
     */
    public static Tensor read(Context context, BufferedImage image) {
        long pixels = (long) image.getWidth() * image.getHeight();
        if (pixels > Pixels.MAX_COUNT) {
            throw new IllegalArgumentException("the image is " + image.getWidth() + " x " + image.getHeight()
                    + "; expected at most " + Pixels.MAX_COUNT + " pixels");
        }
        byte[] rgb = new byte[3 * (int) pixels];
        AwtImages.copy(image, MemorySegment.ofArray(rgb));
        return context.tensor(rgb, image.getHeight(), image.getWidth(), 3);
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
