package io.gatun.benchmarks.peers;

import java.lang.foreign.MemorySegment;

/**
 * One set of a call's operands, in native memory.
 *
 * @param second the last input, which is {@code x} again if there is only one
 */
public record HostOperands(MemorySegment x, MemorySegment second, MemorySegment out) {}
