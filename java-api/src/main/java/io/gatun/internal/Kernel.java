package io.gatun.internal;

import java.lang.foreign.MemorySegment;
import java.util.List;

/** A built kernel. The cache may release it between launches, so whoever keeps one checks {@link #released}. */
final class Kernel {
    /**
     * One parameter of a user's kernel.
     *
     * @param space a GATUN_SPACE_ constant
     */
    record Parameter(String name, String type, int space, boolean written) {}

    final MemorySegment handle;
    final long tag;
    final long maxGroupSize;

    /** Zeros where the kernel requires none. */
    final long[] requiredGroup;

    /** Empty for Gatun's own kernels. */
    final List<Parameter> parameters;

    boolean released;

    Kernel(MemorySegment handle, long tag, long maxGroupSize, long[] requiredGroup, List<Parameter> parameters) {
        this.handle = handle;
        this.tag = tag;
        this.maxGroupSize = maxGroupSize;
        this.requiredGroup = requiredGroup;
        this.parameters = parameters;
    }
}
