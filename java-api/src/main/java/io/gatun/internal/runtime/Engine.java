package io.gatun.internal.runtime;

import io.gatun.Access;
import io.gatun.DType;
import io.gatun.internal.driver.Buffer;
import io.gatun.internal.driver.DeviceInfo;
import io.gatun.internal.driver.Host;
import io.gatun.internal.memory.Admission;
import io.gatun.internal.memory.Allocator;
import io.gatun.internal.memory.Claims;
import io.gatun.internal.memory.Elements;
import io.gatun.internal.memory.Mappings;
import io.gatun.internal.memory.OpenMapping;
import io.gatun.internal.memory.Storage;
import io.gatun.internal.memory.Transfers;
import io.gatun.internal.memory.Usage;
import io.gatun.internal.memory.View;
import io.gatun.internal.plan.ImageShape;
import io.gatun.internal.plan.Layout;
import io.gatun.internal.plan.Planner;
import io.gatun.internal.program.KernelBuilder;
import io.gatun.internal.program.KernelCache;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The inside of a context: it enters the host and claims the tensors for each call, and hands the work to the part that owns it. */
public final class Engine {
    final DeviceInfo device;
    final Host host;
    final Allocator allocator;
    private final Mappings mappings;
    final Transfers transfers;
    final KernelCache kernels;
    final Launcher launcher;
    final PlanCache plans;
    final int threads;
    final long hostBudget;
    final Admission admission;
    public final DeviceDecoding decoding;

    private Engine(DeviceInfo device, Settings settings) {
        this.device = device;
        host = new Host(device, settings.threads(), settings.profile());
        allocator = new Allocator(host, device.maxBufferBytes(), settings.memoryBudget(), settings.zeroCopy());
        kernels = new KernelCache(new KernelBuilder(host, device));
        plans = new PlanCache(settings.limits(), kernels, allocator);
        allocator.setReclaimer(new TableReclaimer(plans));
        transfers = allocator.transfers;
        mappings = allocator.mappings;
        launcher = new Launcher(host, allocator, mappings, transfers);
        threads = settings.threads();
        hostBudget = settings.hostBudget();
        admission = new Admission(new Room(allocator, hostBudget));
        decoding = new DeviceDecoding(settings.decoding(), host, kernels, settings.limits());
    }

    public static Engine open(DeviceInfo device, int threads) {
        Engine engine = new Engine(device, Settings.of(device, threads));
        if (!device.isBuiltIn()) {
            OpenEngines.add(engine.host);
        }
        engine.allocator.ownership.trackContext(engine, new Closer(engine.host, engine.allocator));
        return engine;
    }

    /** Returns a new tensor or image that holds {@code contents}, or zeros if that is null. */
    public View allocate(Layout layout, boolean image, @Nullable MemorySegment contents) {
        host.enter();
        try {
            host.awaitRoom();
            View view = allocateUnfilled(layout, image);
            Buffer buffer = view.storage.buffer;
            try {
                if (buffer != null && contents != null) {
                    transfers.upload(contents, buffer);
                } else if (buffer != null) {
                    buffer.zero(layout.spanBytes());
                }
            } catch (RuntimeException failure) {
                free(view);
                throw failure;
            }
            return view;
        } finally {
            exitAfterQueueing();
        }
    }

    public View wrap(MemorySegment segment, Layout layout) {
        if (!segment.isNative()) {
            throw new IllegalArgumentException("cannot wrap a heap segment, which the collector may move; expected"
                    + " native memory from an Arena. Context.tensor copies an array");
        }
        if (segment.byteSize() < layout.spanBytes()) {
            throw new IllegalArgumentException("cannot wrap " + segment.byteSize() + " bytes as " + layout
                    + "; expected at least " + layout.spanBytes());
        }
        Storage.requireAccessible(segment);
        View view = new View(new Storage(host, null, segment, false), 0, layout);
        host.requireOpen();
        return view;
    }

    /** Closes a tensor or image, and with it its views. */
    public void free(View view) {
        if (!host.enterIfOpen()) {
            return;
        }
        Claims.take(view.storage, true);
        try {
            mappings.requireNoConflict(view.storage, true, "close a tensor");
            view.storage.close();
        } finally {
            Claims.release(view.storage);
            exit();
        }
    }

    /** Runs an operator into a new tensor or image. */
    public View run(Planner planner, View[] inputs, boolean image) {
        host.enter();
        try {
            launcher.check(inputs, inputs.length);
            View out = allocateUnfilled(planner.result(List.of(PlanCache.layouts(inputs))), image);
            View[] operands = Arrays.copyOf(inputs, inputs.length + 1);
            operands[inputs.length] = out;
            try {
                launcher.run(plans.get(planner, operands), operands, operands.length - planner.outputs(), true);
            } catch (RuntimeException | Error failure) {
                free(out);
                throw failure;
            }
            return out;
        } finally {
            exitAfterQueueing();
        }
    }

    /** Runs an operator into the last of {@code operands}. */
    public void runInto(Planner planner, View[] operands) {
        host.enter();
        try {
            int firstOutput = operands.length - planner.outputs();
            launcher.check(operands, firstOutput);
            launcher.run(plans.get(planner, operands), operands, firstOutput, true);
        } finally {
            exitAfterQueueing();
        }
    }

    /** Copies a view's elements to {@code dense}, in row-major order. */
    public void read(View view, MemorySegment dense) {
        host.enter();
        Claims.take(view.storage, false);
        try {
            view.storage.requireUsable(host, false);
            Buffer buffer = view.storage.buffer;
            mappings.requireNoOverlappingMapping(view, false);
            MemorySegment wrapped = view.wrapped();
            if (wrapped != null) {
                Elements.copy(view.layout(), wrapped, dense, true);
            } else if (buffer != null) {
                transfers.download(buffer, view.byteOffset(), view.layout(), dense, true);
            }
        } finally {
            Claims.release(view.storage);
            exit();
        }
    }

    public OpenMapping map(View view, Access access, boolean shared) {
        host.enter();
        Claims.take(view.storage, access != Access.READ);
        try {
            view.storage.requireUsable(host, access != Access.READ);
            if (!view.layout().isDense()) {
                throw new IllegalArgumentException("cannot map this view of shape " + view.layout()
                        + ", as its elements are not dense in row-major order; make a dense tensor with Ops.copy");
            }
            return mappings.open(view, access, shared, this);
        } finally {
            Claims.release(view.storage);
            exit();
        }
    }

    public void unmap(OpenMapping mapping) {
        if (host.enterIfOpen()) {
            try {
                mappings.close(mapping);
            } finally {
                exitAfterQueueing();
            }
        }
    }

    /** Whether one call may take every core, so that calls side by side take no more. */
    public boolean hasAllCores() {
        return threads >= Host.CORES;
    }

    public void finish() {
        host.enter();
        try {
            host.await(null);
        } finally {
            exit();
        }
    }

    public CompletableFuture<Void> whenDone() {
        return host.whenDone();
    }

    /** Tables count as pooled, since they are given back when the room is needed. */
    public Usage usage() {
        host.requireOpen();
        Usage all = allocator.usage();
        long tables = Math.min(plans.uploadedBytes(), all.live());
        return new Usage(all.live() - tables, all.pooled() + tables, all.budget());
    }

    public void setBudget(long bytes) {
        host.enter();
        try {
            allocator.setBudget(bytes);
        } finally {
            exit();
        }
    }

    public void close() {
        try {
            new Closer(host, allocator).run();
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    void requireOpenCl(String feature) {
        if (host.builtIn) {
            throw new UnsupportedOperationException(feature + " needs OpenCL, and this context is on the built-in"
                    + " device. Install a driver (your GPU's, or PoCL for the CPU), and set -Dgatun.device=opencl or open"
                    + " one of Device.all()");
        }
    }

    /** An engine that is unreachable is closed, which must not happen under one of its own calls. */
    void exit() {
        try {
            host.exit();
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    void exitAfterQueueing() {
        try {
            if (!host.builtIn && OpenEngines.isExiting()) {
                host.await(null);
            }
        } finally {
            exit();
        }
    }

    View allocateUnfilled(Layout layout, boolean image) {
        if (image) {
            requireOpenCl("a DeviceImage");
        }
        Buffer.Descriptor descriptor = image
                ? describeImage(layout, device)
                : Buffer.Descriptor.linear(Buffer.Kind.DEVICE, layout.spanBytes());
        Buffer buffer = layout.count() == 0 ? null : allocator.acquire(descriptor);
        Storage storage = new Storage(host, buffer, null, image);
        if (buffer != null) {
            allocator.ownership.track(storage, buffer, layout);
        }
        return new View(storage, 0, layout);
    }

    private static Buffer.Descriptor describeImage(Layout layout, DeviceInfo device) {
        if (layout.rank() != 4 || (layout.type() != DType.F32 && layout.type() != DType.F16)) {
            throw new IllegalArgumentException(
                    "an image cannot hold " + layout + "; expected F32 or F16 of shape [N, C, H, W]");
        }
        if (!device.hasImages()) {
            throw new IllegalArgumentException(device.name() + " does not support images; use tensors");
        }
        if (ImageShape.width(layout) > device.maxImageWidth() || ImageShape.height(layout) > device.maxImageHeight()) {
            throw new IllegalArgumentException(layout + " needs an image of " + ImageShape.width(layout) + " x "
                    + ImageShape.height(layout) + " pixels; the device's limit is " + device.maxImageWidth() + " x "
                    + device.maxImageHeight());
        }
        return Buffer.Descriptor.image(layout.type(), ImageShape.width(layout), ImageShape.height(layout));
    }

    /** These must not keep a forgotten engine reachable. Lambdas would delay the first result, as they link. */
    private record TableReclaimer(PlanCache plans) implements Runnable {
        @Override
        public void run() {
            plans.releaseTables();
        }
    }

    private record Room(Allocator allocator, long hostBudget) implements LongSupplier {
        @Override
        public long getAsLong() {
            return Math.min(allocator.usage().free(), hostBudget);
        }
    }

    private record Closer(Host host, Allocator allocator) implements Runnable {
        @Override
        public void run() {
            if (!host.enterIfOpen()) {
                return;
            }
            try {
                if (!allocator.mappings.shutHost()) {
                    return;
                }
            } finally {
                host.exit();
            }
            host.release();
            if (!host.builtIn) {
                OpenEngines.remove(host);
            }
            allocator.ownership.close();
        }
    }
}
