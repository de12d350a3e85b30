package io.gatun.internal.plan;

import io.gatun.DType;
import java.util.Arrays;
import java.util.List;

/** Argument checks that several operators share. */
public final class Checks {
    public static final List<DType> FLOATS = List.of(DType.F16, DType.F32, DType.F64);
    public static final List<DType> FLOATS_AND_U8 = List.of(DType.F16, DType.F32, DType.F64, DType.U8);
    public static final List<DType> INTEGERS = List.of(DType.I64, DType.I32, DType.U8);

    private Checks() {}

    /** Refuses a tensor of another type; {@code role} names it, as in {@code "hypot's x"}. */
    public static void requireType(String role, Layout tensor, List<DType> allowed) {
        if (!allowed.contains(tensor.type())) {
            throw new IllegalArgumentException(role + " is " + tensor + "; expected one of the types " + allowed);
        }
    }

    /** Refuses an output of another type or shape; {@code role} names it. */
    public static void requireOutput(String role, Layout out, Layout expected) {
        if (out.type() != expected.type() || !Arrays.equals(out.shape(), expected.shape())) {
            throw new IllegalArgumentException(role + " is " + out + "; expected " + expected);
        }
    }
}
