package io.gatun.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gatun.GatunException;
import io.gatun.bindings.gatun_build;
import io.gatun.bindings.gatun_h;
import io.gatun.bindings.gatun_kernel_info;
import io.gatun.bindings.gatun_parameter;
import io.gatun.internal.plan.KernelSpec;
import io.gatun.internal.program.Sources;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds kernels, from the disk cache where it can. It needs the context's lock. */
final class KernelBuilder {
    private static final int LOG_BYTES = 64 << 10;
    private static final long MAX_BINARY_BYTES = 8 << 20;

    private final Host host;
    private final DeviceInfo device;
    private final String queueOption;
    private final DiskCache disk = DiskCache.fromProperties();
    private final Block info = new Block(gatun_kernel_info.sizeof());
    private final Block log = new Block(LOG_BYTES);

    KernelBuilder(Host host, DeviceInfo device, int queueNumber) {
        this.host = host;
        this.device = device;
        // PoCL 3.1 aborts when several queues run one program, so each context's programs differ.
        queueOption = device.isCpu() ? " -DGATUN_QUEUE=" + queueNumber : "";
    }

    Kernel build(KernelSpec spec) {
        boolean exact = !spec.isUsers() && device.hasExactDivideSqrt();
        // PoCL prints a count of warnings to the process's standard error.
        String options =
                spec.options() + queueOption + " -w" + (exact ? " -cl-fp32-correctly-rounded-divide-sqrt" : "");
        String source = Sources.of(spec);
        String key = String.join("\0", device.platform(), device.name(), device.driver(), spec.name(), options, source);
        // The key cannot see a change in an included file.
        boolean cached = disk.isOn() && !(spec.isUsers() && source.contains("include"));

        DiskCache.Entry entry = cached ? disk.read(key) : null;
        if (entry != null && compile(spec.name(), options, entry.binary(), true) == gatun_h.GATUN_OK()) {
            return describe(spec, host.out.getHandle(), entry.parameters());
        }
        int status = compile(spec.name(), options, source.getBytes(UTF_8), false);
        if (status == gatun_h.GATUN_BUILD_FAILED()) {
            throw new GatunException(
                    "cannot build kernel " + spec.name() + ": " + host.error.getString(0) + "\n" + log.getString(0));
        }
        host.error.check(status);
        MemorySegment handle = host.out.getHandle();
        try {
            Kernel kernel = describe(spec, handle, spec.isUsers() ? parameters(handle) : List.of());
            byte[] binary = cached ? binary(handle) : null;
            if (binary != null) {
                disk.write(key, new DiskCache.Entry(binary, kernel.parameters));
            }
            return kernel;
        } catch (RuntimeException failure) {
            gatun_h.gatun_kernel_release(handle);
            throw failure;
        }
    }

    private int compile(String name, String options, byte[] code, boolean isBinary) {
        Block nameText = Block.of(name.getBytes(UTF_8));
        Block optionText = Block.of(options.getBytes(UTF_8));
        Block codeBytes = Block.of(code);
        Block build = new Block(gatun_build.sizeof());
        build.putLong(gatun_build.name$offset(), nameText.segment.address());
        build.putLong(gatun_build.options$offset(), optionText.segment.address());
        build.putLong(gatun_build.code$offset(), codeBytes.segment.address());
        build.putLong(gatun_build.code_bytes$offset(), code.length);
        build.putLong(gatun_build.is_binary$offset(), isBinary ? 1 : 0);
        build.putLong(gatun_build.log$offset(), log.segment.address());
        build.putLong(gatun_build.log_bytes$offset(), LOG_BYTES);
        log.putLong(0, 0);
        try {
            return gatun_h.gatun_kernel_build(
                    host.handle, build.segment, host.out.segment, info.segment, host.error.segment);
        } finally {
            // An address inside a struct does not keep its memory alive.
            Reference.reachabilityFence(nameText);
            Reference.reachabilityFence(optionText);
            Reference.reachabilityFence(codeBytes);
        }
    }

    private Kernel describe(KernelSpec spec, MemorySegment handle, List<Kernel.Parameter> parameters) {
        long[] required = new long[3];
        for (int dimension = 0; dimension < required.length; dimension++) {
            required[dimension] =
                    info.getLong(gatun_kernel_info.required_group$offset() + (long) dimension * Long.BYTES);
        }
        long maxGroupSize = info.getLong(gatun_kernel_info.max_group_size$offset());
        return new Kernel(handle, host.launchTag(spec.name()), maxGroupSize, required, parameters);
    }

    private List<Kernel.Parameter> parameters(MemorySegment kernel) {
        Block parameter = new Block(gatun_parameter.sizeof());
        List<Kernel.Parameter> parameters = new ArrayList<>();
        for (long index = 0; index < info.getLong(gatun_kernel_info.parameters$offset()); index++) {
            host.error.check(gatun_h.gatun_kernel_parameter(kernel, index, parameter.segment, host.error.segment));
            parameters.add(new Kernel.Parameter(
                    parameter.getString(gatun_parameter.name$offset()),
                    parameter.getString(gatun_parameter.type$offset()),
                    (int) parameter.getLong(gatun_parameter.space$offset()),
                    (parameter.getLong(gatun_parameter.access$offset()) & gatun_h.GATUN_ACCESS_WRITE()) != 0));
        }
        return parameters;
    }

    /** Returns null if the driver gives no binary, or a huge one; the kernel works without one. */
    private byte @Nullable [] binary(MemorySegment kernel) {
        // Asking for the size first would make PoCL compile twice.
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment room = arena.allocate(MAX_BINARY_BYTES);
            int status =
                    gatun_h.gatun_kernel_binary(kernel, room, room.byteSize(), host.out.segment, host.error.segment);
            long size = host.out.getLong(0);
            return status == gatun_h.GATUN_OK() && size > 0 && size <= room.byteSize()
                    ? room.asSlice(0, size).toArray(ValueLayout.JAVA_BYTE)
                    : null;
        }
    }
}
