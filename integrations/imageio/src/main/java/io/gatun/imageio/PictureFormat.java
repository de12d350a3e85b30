package io.gatun.imageio;

/** The formats that a {@link PictureDecoder} can be {@linkplain PictureDecoder#only restricted} to. */
public enum PictureFormat {
    /** JPEG, of every kind. */
    JPEG,
    /** PNG. */
    PNG,
    /** WebP, lossy or lossless. */
    WEBP,
    /** GIF. */
    GIF,
    /** BMP, which may wrap a JPEG or PNG file. */
    BMP,
    /** TIFF, which may hold JPEG data. */
    TIFF,
    /** HEIC and other HEIF files, which need {@code gatun-heif}. */
    HEIF,
    /** AVIF, which needs {@code gatun-heif}. */
    AVIF
}
