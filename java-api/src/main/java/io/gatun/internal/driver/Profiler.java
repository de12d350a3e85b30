package io.gatun.internal.driver;

import io.gatun.GatunException;
import io.gatun.bindings.gatun_h;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import jdk.jfr.Timespan;

/** Turns the device's timings of finished commands into Flight Recorder events. It exists only when asked for. */
final class Profiler {
    private static final int BATCH = 256;

    /** In the order of the GATUN_COMMAND_ constants. */
    private static final List<String> COMMANDS =
            List.of("launch", "fill", "copy", "upload", "download", "map", "unmap");

    private final Block timings = new Block(BATCH * gatun_h.sizeof_gatun_timing());
    private final List<String> kernelNames = new ArrayList<>();

    Profiler() {
        if (ModuleLayer.boot().findModule("jdk.jfr").isEmpty()) {
            throw new GatunException(
                    GatunException.Reason.OTHER,
                    "gatun.profile needs the module jdk.jfr: run with --add-modules jdk.jfr");
        }
    }

    synchronized long tag(String kernelName) {
        if (!kernelNames.contains(kernelName)) {
            kernelNames.add(kernelName);
        }
        return kernelNames.indexOf(kernelName);
    }

    synchronized void collect(MemorySegment context) {
        long count;
        do {
            count = gatun_h.gatun_context_timings(context, timings.segment, BATCH);
            for (long i = 0; i < count; i++) {
                commit(i * gatun_h.sizeof_gatun_timing());
            }
        } while (count == BATCH);
    }

    private void commit(long at) {
        int command = (int) timings.getLong(at + gatun_h.offsetof_gatun_timing_command());
        long detail = timings.getLong(at + gatun_h.offsetof_gatun_timing_detail());
        long start = timings.getLong(at + gatun_h.offsetof_gatun_timing_start_nanos());
        long nanos = timings.getLong(at + gatun_h.offsetof_gatun_timing_end_nanos()) - start;
        if (command == gatun_h.GATUN_COMMAND_LAUNCH()) {
            new Launch(kernelNames.get((int) detail)).commit(start, nanos);
        } else {
            new Transfer(COMMANDS.get(command), detail).commit(start, nanos);
        }
    }

    @Category("Gatun")
    @StackTrace(false)
    abstract static class DeviceEvent extends Event {
        @Label("Start on the Device's Clock, in Nanoseconds")
        long deviceStart;

        @Label("Device Time")
        @Timespan
        long deviceTime;

        final void commit(long start, long nanos) {
            deviceStart = start;
            deviceTime = nanos;
            commit();
        }
    }

    @Name("io.gatun.Launch")
    @Label("Kernel Launch")
    static final class Launch extends DeviceEvent {
        @Label("Kernel")
        String kernel;

        Launch(String kernel) {
            this.kernel = kernel;
        }
    }

    @Name("io.gatun.Transfer")
    @Label("Transfer")
    static final class Transfer extends DeviceEvent {
        @Label("Kind")
        String kind;

        @Label("Bytes")
        @DataAmount
        long bytes;

        Transfer(String kind, long bytes) {
            this.kind = kind;
            this.bytes = bytes;
        }
    }
}
