package io.gatun.internal.driver;

import io.gatun.bindings.gatun_h;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.ValueLayout;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Does on other threads what a first result would wait for. The JDK takes over a hundred milliseconds to link its first
 * downcall and several for each further one, which can pass while the library is extracted and the driver starts.
 */
enum Warmup implements Runnable {
    /** Needs no library. */
    LINKER {
        @Override
        public void run() {
            Linker.nativeLinker().downcallHandle(FunctionDescriptor.of(ValueLayout.JAVA_INT, ValueLayout.ADDRESS));
        }
    },

    /** Needs the library to be loaded. */
    DOWNCALLS {
        @Override
        public void run() {
            gatun_h.gatun_context_create$handle();
            gatun_h.gatun_buffer_create$handle();
            gatun_h.gatun_buffer_map$handle();
            gatun_h.gatun_buffer_wait$handle();
            gatun_h.gatun_buffer_unmap$handle();
            gatun_h.gatun_buffer_address$handle();
            gatun_h.gatun_buffer_copy$handle();
            gatun_h.gatun_kernel_build$handle();
            gatun_h.gatun_buffer_zero$handle();
            gatun_h.gatun_buffer_recycle$handle();
            gatun_h.gatun_buffer_busy$handle();
        }
    };

    @SuppressWarnings("ImmutableEnumChecker") // Each runs once in the life of the class.
    private final AtomicBoolean started = new AtomicBoolean();

    void start() {
        if (!started.getAndSet(true)) {
            Thread thread = new Thread(this, "gatun-warmup");
            thread.setDaemon(true);
            thread.start();
        }
    }
}
