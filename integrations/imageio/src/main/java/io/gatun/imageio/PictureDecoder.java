package io.gatun.imageio;

import com.drew.imaging.FileType;
import com.drew.imaging.FileTypeDetector;
import com.drew.imaging.ImageProcessingException;
import com.drew.metadata.Metadata;
import com.twelvemonkeys.imageio.stream.ByteArrayImageInputStream;
import java.awt.image.BufferedImage;
import java.awt.image.Raster;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import javax.imageio.ImageIO;
import javax.imageio.ImageReader;
import javax.imageio.stream.ImageInputStream;

/**
 * Decodes JPEG, PNG, WebP, GIF, BMP and TIFF on the host. The result is turned upright by its EXIF orientation, alpha is
 * dropped, grey is repeated and colour profiles are ignored, as in Pillow's
 * {@code ImageOps.exif_transpose(Image.open(file)).convert("RGB")}. Of several frames, the first is read.
 *
 * <p>A decoder is immutable, and any number of threads may use one at once.
 */
public final class PictureDecoder {
    private static final long DEFAULT_MAX_PIXELS = 256_000_000;
    private static final long MAX_FILE_BYTES = Integer.MAX_VALUE - 8;
    private static final Set<FileType> FORMATS =
            Set.of(FileType.Jpeg, FileType.Png, FileType.WebP, FileType.Gif, FileType.Bmp, FileType.Tiff);
    // Readers fill in what is missing and only warn. Their other warnings, on metadata or stray bytes, cost no pixels.
    private static final Pattern LOST_PIXELS = Pattern.compile(
            "(?i)truncated|premature end|bad huffman code|instead of RST|inconsistent progression|out-of-sequence");

    static {
        // ImageIO may have started earlier, under a class loader that did not see the plug-ins.
        ImageIO.scanForPlugins();
    }

    private final long maxPixels;

    /** Makes a decoder that refuses pictures of more than 256 million pixels. */
    public PictureDecoder() {
        this(DEFAULT_MAX_PIXELS);
    }

    /**
     * Makes a decoder with another limit. A picture is judged by its header, before any pixel is decoded.
     *
     * @param maxPixels the largest width times height to accept, from 1 to 715,827,879
     */
    public PictureDecoder(long maxPixels) {
        if (maxPixels < 1 || maxPixels > Pixels.MAX_COUNT) {
            throw new IllegalArgumentException(
                    "the pixel limit is " + maxPixels + "; expected 1 to " + Pixels.MAX_COUNT);
        }
        this.maxPixels = maxPixels;
    }

    /**
     * Decodes a file of up to 2 GiB. Its contents decide the format, not its name.
     *
     * @param file the file to read
     * @return the upright picture
     * @throws IOException naming the file, if it is unreadable, damaged or too large
     */
    public Pixels decode(Path file) throws IOException {
        try {
            BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
            if (!attributes.isRegularFile()) {
                throw new IOException("is a folder, a pipe or a device; expected a regular file");
            }
            if (attributes.size() > MAX_FILE_BYTES) {
                throw new IOException("has " + attributes.size() + " bytes; the limit is " + MAX_FILE_BYTES);
            }
            // Look at the start first, so that a video among the photos is not read whole.
            try (InputStream in = new BufferedInputStream(Files.newInputStream(file))) {
                return decode(format(in), Files.readAllBytes(file));
            }
        } catch (NoSuchFileException e) {
            throw new IOException(file + ": no such file", e);
        } catch (AccessDeniedException e) {
            throw new IOException(file + ": permission denied", e);
        } catch (IOException e) {
            throw new IOException(file + ": " + e.getMessage(), e);
        }
    }

    /**
     * Decodes the contents of a file.
     *
     * @param contents the file's bytes, which are not changed
     * @return the upright picture
     * @throws IOException if the picture is damaged or too large
     */
    public Pixels decode(byte[] contents) throws IOException {
        return decode(format(new ByteArrayInputStream(contents)), contents);
    }

    private static FileType format(InputStream in) throws IOException {
        if (in.available() == 0) {
            throw new IOException("the file is empty");
        }
        FileType type = FileTypeDetector.detectFileType(in);
        if (!FORMATS.contains(type)) {
            throw new IOException("the format is " + (type == FileType.Unknown ? "unknown" : type.getName())
                    + "; expected JPEG, PNG, WebP, GIF, BMP or TIFF");
        }
        return type;
    }

    private Pixels decode(FileType type, byte[] contents) throws IOException {
        Iterator<ImageReader> readers = ImageIO.getImageReadersByFormatName(type.getName());
        if (!readers.hasNext()) {
            throw new IOException("no ImageIO plug-in reads " + type.getName()
                    + "; a shaded jar must merge the files in META-INF/services");
        }
        ImageReader reader = readers.next();
        long width;
        long height;
        try (ImageInputStream in = new ByteArrayImageInputStream(Containers.hideProfile(type, contents))) {
            reader.setInput(in, true, true);
            width = reader.getWidth(0);
            height = reader.getHeight(0);
            if (width * height <= maxPixels) {
                return read(reader, type, Containers.inspect(type, contents));
            }
        } catch (IOException | ImageProcessingException | RuntimeException e) {
            // On a damaged file, readers also throw unchecked exceptions of many kinds.
            throw new IOException("damaged or unsupported " + type.getName() + ": " + reason(e), e);
        } finally {
            reader.dispose();
        }
        throw new IOException(
                "declares " + width + " x " + height + " = " + width * height + " pixels; the limit is " + maxPixels);
    }

    private static Pixels read(ImageReader reader, FileType type, Metadata metadata) throws IOException {
        List<String> warnings = new ArrayList<>();
        reader.addIIOReadWarningListener((_, warning) -> warnings.add(warning));
        Raster raster;
        RgbRows rows;
        if (type == FileType.Jpeg) {
            // Reading an image, not a raster, would apply the file's colour profile.
            raster = reader.readRaster(0, null);
            rows = RgbRows.of(raster, Channels.ofJpeg(raster.getNumBands(), metadata));
        } else {
            BufferedImage image = reader.read(0);
            raster = image.getRaster();
            rows = RgbRows.of(image);
        }
        for (String warning : warnings) {
            if (LOST_PIXELS.matcher(warning).find()) {
                throw new IOException(warning);
            }
        }
        return Orientation.of(metadata).apply(raster.getWidth(), raster.getHeight(), rows);
    }

    private static String reason(Throwable failure) {
        Throwable cause = failure.getCause();
        if (cause != null) {
            return reason(cause);
        }
        return Objects.requireNonNullElse(
                failure.getMessage(), failure instanceof EOFException ? "the file ends early" : failure.toString());
    }
}
