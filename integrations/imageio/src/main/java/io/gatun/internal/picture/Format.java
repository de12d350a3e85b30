package io.gatun.internal.picture;

import com.drew.imaging.FileType;
import com.drew.imaging.FileTypeDetector;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;

/** The formats that are read, by the names that errors use. */
enum Format {
    JPEG,
    PNG,
    WebP,
    GIF,
    BMP,
    TIFF;

    static Format of(byte[] start) throws IOException {
        if (start.length == 0) {
            throw new IOException("the file is empty");
        }
        if (Bytes.has(ByteBuffer.wrap(start), 0, "II+\0") || Bytes.has(ByteBuffer.wrap(start), 0, "MM\0+")) {
            return TIFF; // BigTIFF, which the detector does not know.
        }
        FileType type = FileTypeDetector.detectFileType(new ByteArrayInputStream(start));
        return switch (type) {
            case Jpeg -> JPEG;
            case Png -> PNG;
            case WebP -> WebP;
            case Gif -> GIF;
            case Bmp -> BMP;
            case Tiff -> TIFF;
            default ->
                throw new IOException("the format is " + (type == FileType.Unknown ? "unknown" : type.getName())
                        + "; expected JPEG, PNG, WebP, GIF, BMP or TIFF");
        };
    }

    FormatReader open(ByteBuffer file) throws IOException {
        return switch (this) {
            case JPEG -> JpegReader.open(file);
            case PNG -> new PngReader(file);
            case WebP -> new WebPReader(file);
            case GIF -> new GifReader(file);
            case BMP -> BmpReader.open(file);
            case TIFF -> new TiffReader(file);
        };
    }
}
