package io.gatun.benchmarks.photo;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import nu.pattern.OpenCV;
import org.opencv.core.Core;
import org.opencv.core.CvType;
import org.opencv.core.Mat;
import org.opencv.core.MatOfByte;
import org.opencv.core.MatOfInt;
import org.opencv.core.Scalar;
import org.opencv.core.Size;
import org.opencv.imgcodecs.Imgcodecs;
import org.opencv.imgproc.Imgproc;

/** The rows that start from a file's bytes. */
public enum PhotoRow {
    JPEG_1080P(1920, 1080),
    JPEG_12MP(4000, 3000),
    WEBP_1080P(1920, 1080);

    private final int width;
    private final int height;

    PhotoRow(int width, int height) {
        this.width = width;
        this.height = height;
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    long pixels() {
        return (long) width * height;
    }

    void write(Path file) throws IOException {
        Files.write(file, Encoder.encode(width, height, this == WEBP_1080P));
    }

    /** A class of its own, so that the rows can be named without OpenCV's jar. */
    private static final class Encoder {
        /** Seeded noise of every scale, with less of it in the finest, which compresses as a detailed photo does. */
        static byte[] encode(int width, int height, boolean webP) {
            OpenCV.loadLocally();
            Core.setRNGSeed(14);
            Mat photo = new Mat(1, 1, CvType.CV_32FC3, Scalar.all(128));
            for (int scale = 256; scale >= 1; scale /= 2) {
                Size size = new Size(Math.ceilDiv(width, scale), Math.ceilDiv(height, scale));
                Imgproc.resize(photo, photo, size, 0, 0, Imgproc.INTER_CUBIC);
                Mat noise = new Mat(size, CvType.CV_32FC3);
                Mat channels = noise.reshape(1);
                Core.randn(channels, 0, Math.min(3 + 2 * scale, 16));
                Core.add(photo, noise, photo);
            }
            photo.convertTo(photo, CvType.CV_8UC3);
            MatOfInt quality = webP
                    ? new MatOfInt(Imgcodecs.IMWRITE_WEBP_QUALITY, 80)
                    : new MatOfInt(Imgcodecs.IMWRITE_JPEG_QUALITY, 90);
            MatOfByte file = new MatOfByte();
            Imgcodecs.imencode(webP ? ".webp" : ".jpg", photo, file, quality);
            return file.toArray();
        }
    }
}
