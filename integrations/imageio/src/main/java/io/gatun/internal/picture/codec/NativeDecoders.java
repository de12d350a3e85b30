package io.gatun.internal.picture.codec;

import io.gatun.bindings.decoders.decoders_h;
import io.gatun.bindings.decoders.gatun_canvas;
import io.gatun.bindings.loader.NativeLibrary;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.function.ToIntBiFunction;

/** Calls libjpeg-turbo and libwebp. The stream and the canvas are native memory that the calling thread keeps alive. */
public final class NativeDecoders {
    private NativeDecoders() {}

    /** Takes one of the {@code GATUN_JPEG_} constants as {@code colours}. */
    public static void jpeg(MemorySegment stream, int colours, long mostPixels, Canvas canvas) throws IOException {
        call(
                canvas,
                (to, message) ->
                        decoders_h.gatun_jpeg_decode(stream, stream.byteSize(), colours, mostPixels, to, message));
    }

    public static void webP(ByteBuffer chunk, Canvas canvas) throws IOException {
        MemorySegment stream = MemorySegment.ofBuffer(chunk);
        call(canvas, (to, message) -> decoders_h.gatun_webp_decode(stream, stream.byteSize(), to, message));
    }

    static void load() {
        NativeLibrary.load(NativeDecoders.class, "gatun_decoders");
    }

    private static void call(Canvas canvas, ToIntBiFunction<MemorySegment, MemorySegment> decoder) throws IOException {
        load();
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment to = gatun_canvas.allocate(arena);
            gatun_canvas.corner(to, canvas.corner());
            gatun_canvas.pixel_step(to, canvas.pixelStep());
            gatun_canvas.row_step(to, canvas.rowStep());
            gatun_canvas.width(to, canvas.width());
            gatun_canvas.height(to, canvas.height());
            gatun_canvas.left(to, canvas.wanted().left());
            gatun_canvas.top(to, canvas.wanted().top());
            gatun_canvas.right(to, canvas.wanted().right());
            gatun_canvas.bottom(to, canvas.wanted().bottom());
            gatun_canvas.spare(to, canvas.spare());
            gatun_canvas.background(to, canvas.backdrop().colour());
            gatun_canvas.forgiving(to, canvas.backdrop().forgiving() ? 1 : 0);
            MemorySegment message = arena.allocate(decoders_h.GATUN_DECODER_MESSAGE_BYTES());
            if (decoder.applyAsInt(to, message) != 0) {
                throw new IOException(message.getString(0));
            }
        }
    }
}
