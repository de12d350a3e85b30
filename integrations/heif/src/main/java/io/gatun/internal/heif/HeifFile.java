package io.gatun.internal.heif;

import io.gatun.bindings.heif.heif_error;
import io.gatun.bindings.heif.heif_h;
import io.gatun.bindings.heif.libheif_context_alloc;
import io.gatun.bindings.heif.libheif_context_free;
import io.gatun.bindings.heif.libheif_context_get_primary_image_handle;
import io.gatun.bindings.heif.libheif_context_read_from_memory_without_copy;
import io.gatun.bindings.heif.libheif_context_set_max_decoding_threads;
import io.gatun.bindings.heif.libheif_context_set_maximum_image_size_limit;
import io.gatun.bindings.heif.libheif_decode_image;
import io.gatun.bindings.heif.libheif_image_get_height;
import io.gatun.bindings.heif.libheif_image_get_plane_readonly;
import io.gatun.bindings.heif.libheif_image_get_width;
import io.gatun.bindings.heif.libheif_image_handle_get_height;
import io.gatun.bindings.heif.libheif_image_handle_get_width;
import io.gatun.bindings.heif.libheif_image_handle_has_alpha_channel;
import io.gatun.bindings.heif.libheif_image_handle_is_premultiplied_alpha;
import io.gatun.bindings.heif.libheif_image_handle_release;
import io.gatun.bindings.heif.libheif_image_release;
import io.gatun.internal.picture.codec.Canvas;
import io.gatun.internal.picture.codec.Channels;
import io.gatun.internal.picture.codec.RowPainter;
import io.gatun.internal.picture.codec.Samples;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** A file's main picture, open in libheif for one thread. libheif turns and crops it as the file says. */
final class HeifFile implements AutoCloseable {
    private final Libheif library;
    private final Arena arena = Arena.ofConfined();
    private final MemorySegment context;
    private MemorySegment handle = MemorySegment.NULL;

    HeifFile(Libheif library) {
        this.library = library;
        context = libheif_context_alloc.invoke(library.function("context_alloc"));
    }

    /** Bounds the pictures inside the file, which need not have the size that it declares. */
    void limitSides(int most) {
        libheif_context_set_maximum_image_size_limit.invoke(
                library.function("context_set_maximum_image_size_limit"), context, most);
    }

    /** Reads the header of a file that is in native memory, and stays there until this is closed. */
    void read(ByteBuffer file) throws IOException {
        // Gatun shares out the cores itself.
        libheif_context_set_max_decoding_threads.invoke(
                library.function("context_set_max_decoding_threads"), context, 0);
        check(libheif_context_read_from_memory_without_copy.invoke(
                library.function("context_read_from_memory_without_copy"),
                arena,
                context,
                MemorySegment.ofBuffer(file),
                file.limit(),
                MemorySegment.NULL));
        MemorySegment out = arena.allocate(ValueLayout.ADDRESS);
        check(libheif_context_get_primary_image_handle.invoke(
                library.function("context_get_primary_image_handle"), arena, context, out));
        handle = out.get(ValueLayout.ADDRESS, 0);
    }

    int width() {
        return libheif_image_handle_get_width.invoke(library.function("image_handle_get_width"), handle);
    }

    int height() {
        return libheif_image_handle_get_height.invoke(library.function("image_handle_get_height"), handle);
    }

    void paint(Canvas canvas) throws IOException {
        boolean hasAlpha = libheif_image_handle_has_alpha_channel.invoke(
                        library.function("image_handle_has_alpha_channel"), handle)
                != 0;
        int chroma = hasAlpha ? heif_h.heif_chroma_interleaved_RGBA() : heif_h.heif_chroma_interleaved_RGB();
        MemorySegment out = arena.allocate(ValueLayout.ADDRESS);
        check(libheif_decode_image.invoke(
                library.function("decode_image"),
                arena,
                handle,
                out,
                heif_h.heif_colorspace_RGB(),
                chroma,
                MemorySegment.NULL));
        MemorySegment image = out.get(ValueLayout.ADDRESS, 0);
        try {
            copy(image, hasAlpha, canvas);
        } finally {
            libheif_image_release.invoke(library.function("image_release"), image);
        }
    }

    private void copy(MemorySegment image, boolean hasAlpha, Canvas canvas) throws IOException {
        int channel = heif_h.heif_channel_interleaved();
        MemorySegment out = arena.allocate(ValueLayout.JAVA_INT);
        MemorySegment plane = libheif_image_get_plane_readonly.invoke(
                library.function("image_get_plane_readonly"), image, channel, out);
        int width = libheif_image_get_width.invoke(library.function("image_get_width"), image, channel);
        int height = libheif_image_get_height.invoke(library.function("image_get_height"), image, channel);
        long stride = out.get(ValueLayout.JAVA_INT, 0);
        int pixelBytes = hasAlpha ? 4 : 3;
        if (plane.address() == 0
                || width != canvas.width()
                || height != canvas.height()
                || stride < (long) width * pixelBytes) {
            throw new IOException("it holds " + width + " x " + height + " pixels, and declares another size");
        }
        boolean premultiplied = hasAlpha
                && libheif_image_handle_is_premultiplied_alpha.invoke(
                                library.function("image_handle_is_premultiplied_alpha"), handle)
                        != 0;
        byte[] row = new byte[width * pixelBytes];
        RowPainter painter = RowPainter.ofRgb(width, pixelBytes, hasAlpha);
        Samples samples = new Samples(premultiplied ? width : 0, new int[] {8, 8, 8, 8}, ByteOrder.BIG_ENDIAN);
        for (int y = 0; y < height; y++) {
            MemorySegment.copy(plane, ValueLayout.JAVA_BYTE, y * stride, row, 0, row.length);
            if (premultiplied) {
                samples.unpack(row, 0, 0, 1);
                canvas.putRow(y, samples.colours(Channels.RGB, Samples.Alpha.PREMULTIPLIED));
            } else {
                painter.paint(canvas, y, row, 0);
            }
        }
    }

    private static void check(MemorySegment error) throws IOException {
        if (heif_error.code(error) != 0) {
            throw new IOException(heif_error.message(error).getString(0).strip());
        }
    }

    @Override
    public void close() {
        if (handle.address() != 0) {
            libheif_image_handle_release.invoke(library.function("image_handle_release"), handle);
        }
        libheif_context_free.invoke(library.function("context_free"), context);
        arena.close();
    }
}
