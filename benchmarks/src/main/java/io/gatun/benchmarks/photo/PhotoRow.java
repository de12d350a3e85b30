package io.gatun.benchmarks.photo;

import java.util.Locale;

/** The rows that start from files' bytes, which {@code photo_files.py} writes. */
public enum PhotoRow {
    JPEG_SMALL,
    JPEG_1080P,
    JPEG_12MP,
    JPEG_IMAGENET,
    PNG_1080P,
    WEBP_1080P,
    /** From here on, JPEG files of 1080p that are hard for a GPU. */
    JPEG_WHITE,
    JPEG_STRIPES,
    JPEG_PRODUCT,
    JPEG_FINE,
    JPEG_NOISE;

    public boolean isUsual() {
        return compareTo(JPEG_WHITE) < 0;
    }

    public boolean isJpeg() {
        return name().startsWith("JPEG");
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
