package io.gatun.benchmarks.work;

import io.gatun.DType;
import java.util.List;

/**
 * Lays as many sets of a call's operands as fit into one input buffer and one output buffer for each type. Calls take
 * the sets in turn, so none finds its data in a cache.
 *
 * @param skew elements by which every operand starts past an aligned address
 */
public record Slots(Work work, boolean gpu, int skew) {
    private static final int ALIGNMENT_ELEMENTS = 4096;

    /** The elements in a buffer: several times a last-level cache. It grows for a single set that needs more. */
    public static long capacity(DType dtype, boolean gpu) {
        long mebibytes = switch (dtype) {
            case I64 -> 2;
            case U8 -> gpu ? 640 : 400;
            case F32 -> gpu ? 1600 : 260;
            default -> gpu ? 640 : 260;
        };
        return (mebibytes << 20) / dtype.byteSize();
    }

    public int count() {
        long inputs = capacity(work.inputs().getFirst().dtype(), gpu) / span(work.inputs());
        long outputs = capacity(work.output().dtype(), gpu) / span(List.of(work.output()));
        return (int) Math.max(Math.min(inputs, outputs), 1);
    }

    /** The elements that the buffer of an input needs. */
    public long inputCapacity(DType dtype) {
        return Math.max(capacity(dtype, gpu), dtype == DType.I64 ? 0 : span(work.inputs()));
    }

    /** The first element of an input in its type's buffer. All sets share one mask. */
    public long input(int set, int input) {
        List<Operand> inputs = work.inputs();
        return inputs.get(input).dtype() == DType.I64 ? 0 : set * span(inputs) + span(inputs.subList(0, input)) + skew;
    }

    public long output(int set) {
        return set * span(List.of(work.output())) + skew;
    }

    private long span(List<Operand> operands) {
        return operands.stream()
                .mapToLong(operand -> Math.ceilDiv(operand.count() + skew, ALIGNMENT_ELEMENTS) * ALIGNMENT_ELEMENTS)
                .sum();
    }
}
