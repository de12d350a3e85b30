package io.gatun.internal.driver;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gatun.GatunException;
import io.gatun.GatunException.Reason;
import io.gatun.bindings.gatun_h;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A built kernel, which any number of threads may launch at once. */
public final class Kernel {
    /** Where a parameter lives. */
    public enum Space {
        PRIVATE(gatun_h.GATUN_SPACE_PRIVATE()),
        GLOBAL(gatun_h.GATUN_SPACE_GLOBAL()),
        CONSTANT(gatun_h.GATUN_SPACE_CONSTANT()),
        LOCAL(gatun_h.GATUN_SPACE_LOCAL());

        public final int code;

        Space(int code) {
            this.code = code;
        }

        public static Space of(long code) {
            return Arrays.stream(values())
                    .filter(space -> space.code == code)
                    .findFirst()
                    .orElseThrow();
        }
    }

    /** One parameter of a user's kernel. */
    public record Parameter(String name, String type, Space space, boolean written) {}

    private static final int LOG_BYTES = 64 << 10;
    private static final long MAX_BINARY_BYTES = 8 << 20;

    public final long maxGroupSize;

    /** Zeros where the kernel requires none. */
    public final long[] requiredGroup = new long[3];

    /** Empty for Gatun's own kernels. The builder sets it before it shares the kernel. */
    public List<Parameter> parameters = List.of();

    final MemorySegment handle;
    final long tag;
    private final Host host;
    private final long parameterCount;

    private Kernel(Host host, MemorySegment handle, String name, Block info) {
        this.host = host;
        this.handle = handle;
        tag = host.profiler == null ? 0 : host.profiler.tag(name);
        parameterCount = info.getLong(gatun_h.offsetof_gatun_kernel_info_parameters());
        maxGroupSize = info.getLong(gatun_h.offsetof_gatun_kernel_info_max_group_size());
        for (int i = 0; i < requiredGroup.length; i++) {
            requiredGroup[i] =
                    info.getLong(gatun_h.offsetof_gatun_kernel_info_required_group() + (long) i * Long.BYTES);
        }
    }

    /** Builds from OpenCL C, or from what {@link #binary} gave. */
    public static Kernel build(Host host, String name, String options, byte[] code, boolean isBinary) {
        if (host.shouldPark()) {
            return host.waiters(Host.Wait.BUILD).get(() -> build(host, name, options, code, isBinary));
        }
        Block nameText = Block.of(name.getBytes(UTF_8));
        Block optionText = Block.of(options.getBytes(UTF_8));
        Block codeBytes = Block.of(code);
        Block log = new Block(LOG_BYTES);
        Block info = new Block(gatun_h.sizeof_gatun_kernel_info());
        Block build = new Block(gatun_h.sizeof_gatun_build());
        build.putLong(gatun_h.offsetof_gatun_build_name(), nameText.segment.address());
        build.putLong(gatun_h.offsetof_gatun_build_options(), optionText.segment.address());
        build.putLong(gatun_h.offsetof_gatun_build_code(), codeBytes.segment.address());
        build.putLong(gatun_h.offsetof_gatun_build_code_bytes(), code.length);
        build.putLong(gatun_h.offsetof_gatun_build_is_binary(), isBinary ? 1 : 0);
        build.putLong(gatun_h.offsetof_gatun_build_log(), log.segment.address());
        build.putLong(gatun_h.offsetof_gatun_build_log_bytes(), LOG_BYTES);
        try (Call call = Call.borrow()) {
            int status = gatun_h.gatun_kernel_build(
                    host.handle, build.segment, call.out.segment, info.segment, call.error.segment);
            if (status == gatun_h.GATUN_BUILD_FAILED()) {
                throw new GatunException(
                        Reason.BUILD_FAILED,
                        "cannot build kernel " + name + ": " + call.message() + "\n" + log.getString(0));
            }
            call.check(status);
            return new Kernel(host, call.out.getHandle(), name, info);
        } finally {
            // An address inside a struct does not keep its memory alive.
            Reference.reachabilityFence(nameText);
            Reference.reachabilityFence(optionText);
            Reference.reachabilityFence(codeBytes);
            Reference.reachabilityFence(log);
        }
    }

    /** Asks the driver for the signature, which only a kernel that was built from a user's source has. */
    public List<Parameter> readParameters() {
        Block parameter = new Block(gatun_h.sizeof_gatun_parameter());
        List<Parameter> read = new ArrayList<>();
        for (long index = 0; index < parameterCount; index++) {
            try (Call call = Call.borrow()) {
                call.check(gatun_h.gatun_kernel_parameter(handle, index, parameter.segment, call.error.segment));
            }
            read.add(new Parameter(
                    parameter.getString(gatun_h.offsetof_gatun_parameter_name()),
                    parameter.getString(gatun_h.offsetof_gatun_parameter_type()),
                    Space.of(parameter.getLong(gatun_h.offsetof_gatun_parameter_space())),
                    (parameter.getLong(gatun_h.offsetof_gatun_parameter_access()) & gatun_h.GATUN_ACCESS_WRITE())
                            != 0));
        }
        return read;
    }

    /** Returns null if the driver gives no binary, or a huge one; the kernel works without one. */
    public byte @Nullable [] binary() {
        if (host.shouldPark()) {
            return host.waiters(Host.Wait.BUILD).<byte @Nullable []>get(this::binary);
        }
        // Asking for the size first would make PoCL compile twice.
        try (Arena arena = Arena.ofConfined();
                Call call = Call.borrow()) {
            MemorySegment room = arena.allocate(MAX_BINARY_BYTES);
            int status =
                    gatun_h.gatun_kernel_binary(handle, room, room.byteSize(), call.out.segment, call.error.segment);
            long size = call.out.getLong(0);
            return status == gatun_h.GATUN_OK() && size > 0 && size <= room.byteSize()
                    ? room.asSlice(0, size).toArray(ValueLayout.JAVA_BYTE)
                    : null;
        }
    }

    public void release() {
        gatun_h.gatun_kernel_release(handle);
    }
}
