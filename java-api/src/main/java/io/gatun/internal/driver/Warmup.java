package io.gatun.internal.driver;

import io.gatun.bindings.gatun_h;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.ValueLayout;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Links downcalls on other threads, before a first result waits for them. The JDK takes tens of milliseconds for its
 * first and several for each further signature, which can pass while the library is extracted and classes are loaded.
 */
enum Warmup implements Runnable {
    /** Needs no library. */
    LINKER,
    /** This and the next need the library to be loaded. */
    ANY_DEVICE,
    OPENCL;

    @SuppressWarnings("ImmutableEnumChecker") // Each runs once in the life of the class.
    private final AtomicInteger starts = new AtomicInteger();

    void start() {
        if (starts.getAndSet(1) == 0) {
            Thread thread = new Thread(this, "gatun-warmup");
            thread.setDaemon(true);
            thread.start();
        }
    }

    @Override
    public void run() {
        if (this == LINKER) {
            // The signature of gatun_devices_list, whose stub the linker keeps.
            ValueLayout number = gatun_h.C_LONG_LONG;
            ValueLayout pointer = gatun_h.C_POINTER;
            Linker.nativeLinker()
                    .downcallHandle(FunctionDescriptor.of(gatun_h.C_INT, number, pointer, number, pointer, pointer));
        } else if (this == ANY_DEVICE) {
            gatun_h.gatun_context_create$handle();
            gatun_h.gatun_buffer_create$handle();
            gatun_h.gatun_buffer_address$handle();
            gatun_h.gatun_kernel_build$handle();
            gatun_h.gatun_launch_queued$handle();
        } else {
            gatun_h.gatun_context_binary_key$handle();
            gatun_h.gatun_buffer_map$handle();
            gatun_h.gatun_buffer_unmap$handle();
            gatun_h.gatun_buffer_copy$handle();
            gatun_h.gatun_buffer_zero$handle();
            gatun_h.gatun_buffer_recycle$handle();
        }
    }
}
