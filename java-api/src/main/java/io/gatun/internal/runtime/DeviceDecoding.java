package io.gatun.internal.runtime;

import io.gatun.GatunException;
import io.gatun.internal.driver.Host;
import io.gatun.internal.plan.Launch;
import io.gatun.internal.plan.Limits;
import io.gatun.internal.plan.Plan;
import io.gatun.internal.plan.Planner;
import io.gatun.internal.program.KernelCache;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;

/** Says whether a context's device is to decode pictures. The host goes on decoding while the kernels for that are built. */
public final class DeviceDecoding {
    /** The values of {@code gatun.decode}. */
    enum Mode {
        HOST,
        FASTER,
        DEVICE
    }

    /** Closing a context waits for a build, so a program that reads only a few pictures starts none. */
    private static final int PICTURES_BEFORE_BUILDING = 16;

    /** Below this much work for the host, the device's launches take longer, and those of each decode before them. */
    private static final long FEWEST_HOST_NANOS = 1_500_000;

    /** The decodes that are under way. */
    public final AtomicInteger running = new AtomicInteger();

    /** The pictures that the device has decoded and not declined, for tests and benchmarks. */
    public final LongAdder decoded = new LongAdder();

    private final Host host;
    private final KernelCache kernels;
    private final Limits limits;
    private final AtomicLong pictures = new AtomicLong();
    private volatile Mode mode;
    private volatile boolean built;

    DeviceDecoding(Mode mode, Host host, KernelCache kernels, Limits limits) {
        this.mode = mode;
        this.host = host;
        this.kernels = kernels;
        this.limits = limits;
    }

    public boolean isPossible() {
        return mode != Mode.HOST;
    }

    /** Returns whether to run {@code decoder} now, on some pictures that would take the host {@code hostNanos}. */
    public boolean takes(Planner decoder, int count, long hostNanos) {
        int ahead = Host.occupyCores(0) < Host.CORES ? running.get() : 0;
        if (mode != Mode.FASTER || hostNanos < FEWEST_HOST_NANOS * (1 + ahead)) {
            return mode == Mode.DEVICE;
        }
        long before = built ? PICTURES_BEFORE_BUILDING : pictures.getAndAdd(count);
        if (before < PICTURES_BEFORE_BUILDING && before + count >= PICTURES_BEFORE_BUILDING) {
            Thread.ofPlatform()
                    .daemon()
                    .inheritInheritableThreadLocals(false)
                    .name("gatun-builder")
                    .start(() -> build(decoder));
        }
        return built;
    }

    private void build(Planner decoder) {
        boolean fit = true;
        try {
            Plan.Builder plan = new Plan.Builder();
            decoder.plan(List.of(), decoder.result(List.of()), limits, plan);
            for (Launch launch : plan.build().steps()) {
                fit = fit && builds(launch);
            }
        } catch (GatunException | IllegalArgumentException unfit) {
            fit = false;
        }
        built = fit;
        mode = fit ? mode : Mode.HOST;
    }

    private boolean builds(Launch launch) {
        if (!host.enterIfOpen()) {
            return false;
        }
        try {
            return kernels.keep(launch.kernel()).maxGroupSize >= launch.range().groupX();
        } finally {
            host.exit();
        }
    }
}
