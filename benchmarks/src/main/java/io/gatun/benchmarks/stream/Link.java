package io.gatun.benchmarks.stream;

import io.gatun.DType;
import io.gatun.Device;
import io.gatun.benchmarks.measure.Jocl;
import io.gatun.benchmarks.measure.JoclProgram;
import io.gatun.benchmarks.measure.Samples;
import io.gatun.benchmarks.work.RandomData;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.cl_command_queue;
import org.jocl.cl_mem;

/** The rates, in GB/s, of bare transfers between pinned memory and the device. */
record Link(double up, double down, double eachWayAtOnce) {
    private static final int QUEUED = 8;

    static Link measure(long bytes, int rounds) throws IOException {
        String[] rates = JoclProgram.run(Probe.class, Long.toString(bytes), Integer.toString(rounds))
                .split(" ", -1);
        return new Link(Double.parseDouble(rates[0]), Double.parseDouble(rates[1]), Double.parseDouble(rates[2]));
    }

    /** Prints the three rates, given the bytes of a transfer and the number of rounds. */
    public static final class Probe {
        private Probe() {}

        public static void main(String[] arguments) {
            long bytes = Long.parseLong(arguments[0]);
            int rounds = Integer.parseInt(arguments[1]);
            try (Jocl jocl = new Jocl(Device.preferred());
                    Lane up = new Lane(jocl, bytes, true);
                    Lane down = new Lane(jocl, bytes, false)) {
                System.out.println(rate(rounds, up) + " " + rate(rounds, down) + " " + rate(rounds, up, down));
            }
        }
    }

    private static double rate(int rounds, Lane... lanes) {
        Runnable transfers = () -> {
            for (int i = 0; i < QUEUED; i++) {
                Arrays.stream(lanes).forEach(Lane::enqueue);
            }
            Arrays.stream(lanes).forEach(lane -> CL.clFinish(lane.queue));
        };
        transfers.run();
        return QUEUED * lanes[0].bytes / Samples.median(rounds, () -> Samples.millis(transfers)) / 1e6;
    }

    /** One direction, with a queue of its own. */
    private static final class Lane implements AutoCloseable {
        private final cl_command_queue queue;
        private final long bytes;
        private final boolean uploads;
        private final cl_mem onDevice;
        private final cl_mem pinned;
        private final ByteBuffer host;

        Lane(Jocl jocl, long bytes, boolean uploads) {
            this.bytes = bytes;
            this.uploads = uploads;
            queue = jocl.newQueue();
            onDevice = CL.clCreateBuffer(jocl.context(), CL.CL_MEM_READ_WRITE, bytes, null, null);
            pinned = CL.clCreateBuffer(jocl.context(), CL.CL_MEM_ALLOC_HOST_PTR, bytes, null, null);
            host = CL.clEnqueueMapBuffer(
                    queue, pinned, true, CL.CL_MAP_READ | CL.CL_MAP_WRITE, 0, bytes, 0, null, null, null);
            RandomData.fill(MemorySegment.ofBuffer(host), DType.F32, 0);
            CL.clEnqueueWriteBuffer(queue, onDevice, true, 0, bytes, Pointer.to(host), 0, null, null);
        }

        void enqueue() {
            if (uploads) {
                CL.clEnqueueWriteBuffer(queue, onDevice, false, 0, bytes, Pointer.to(host), 0, null, null);
            } else {
                CL.clEnqueueReadBuffer(queue, onDevice, false, 0, bytes, Pointer.to(host), 0, null, null);
            }
            CL.clFlush(queue);
        }

        @Override
        public void close() {
            CL.clEnqueueUnmapMemObject(queue, pinned, host, 0, null, null);
            CL.clFinish(queue);
            CL.clReleaseMemObject(pinned);
            CL.clReleaseMemObject(onDevice);
        }
    }
}
