package io.gatun.benchmarks.photo;

import java.util.Locale;

/** The rows that start from files' bytes, which {@code photo_files.py} writes. */
public enum PhotoRow {
    JPEG_SMALL,
    JPEG_1080P,
    JPEG_12MP,
    JPEG_IMAGENET,
    PNG_1080P,
    WEBP_1080P;

    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
