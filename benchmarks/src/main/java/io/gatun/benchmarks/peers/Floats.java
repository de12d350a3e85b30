package io.gatun.benchmarks.peers;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/** Vector loops over floats in native memory. Positions count floats. */
final class Floats {
    static final VectorSpecies<Float> SPECIES = FloatVector.SPECIES_PREFERRED;
    static final int LANES = SPECIES.length();

    private Floats() {}

    static MemorySegment scratch(long count) {
        return Arena.ofAuto().allocate(count * Float.BYTES, 64);
    }

    static FloatVector load(MemorySegment from, long at) {
        return FloatVector.fromMemorySegment(SPECIES, from, at * Float.BYTES, ByteOrder.nativeOrder());
    }

    static void store(FloatVector vector, MemorySegment to, long at) {
        vector.intoMemorySegment(to, at * Float.BYTES, ByteOrder.nativeOrder());
    }

    static float get(MemorySegment from, long at) {
        return from.getAtIndex(ValueLayout.JAVA_FLOAT, at);
    }

    static void set(MemorySegment to, long at, float value) {
        to.setAtIndex(ValueLayout.JAVA_FLOAT, at, value);
    }

    static float sum(MemorySegment x, long at, int count) {
        FloatVector sums = FloatVector.zero(SPECIES);
        int i = 0;
        for (; i <= count - LANES; i += LANES) {
            sums = sums.add(load(x, at + i));
        }
        float sum = sums.reduceLanes(VectorOperators.ADD);
        for (; i < count; i++) {
            sum += get(x, at + i);
        }
        return sum;
    }

    /** For a count that is a multiple of two vectors. */
    static float length(MemorySegment x, long at, int count) {
        FloatVector even = FloatVector.zero(SPECIES);
        FloatVector odd = even;
        for (int i = 0; i < count; i += 2 * LANES) {
            FloatVector first = load(x, at + i);
            FloatVector second = load(x, at + i + LANES);
            even = first.fma(first, even);
            odd = second.fma(second, odd);
        }
        return (float) Math.sqrt(even.add(odd).reduceLanes(VectorOperators.ADD));
    }

    /** For a count that is a multiple of two vectors. */
    static float dot(MemorySegment x, long at, MemorySegment query, int count) {
        FloatVector even = FloatVector.zero(SPECIES);
        FloatVector odd = even;
        for (int i = 0; i < count; i += 2 * LANES) {
            even = load(x, at + i).fma(load(query, i), even);
            odd = load(x, at + i + LANES).fma(load(query, i + LANES), odd);
        }
        return even.add(odd).reduceLanes(VectorOperators.ADD);
    }

    /** For a count that is a multiple of a vector. */
    static void scale(MemorySegment x, long from, float factor, MemorySegment out, long to, int count) {
        for (int i = 0; i < count; i += LANES) {
            store(load(x, from + i).mul(factor), out, to + i);
        }
    }

    /** Adds a row, whose length is a multiple of a vector, to {@code sums}. */
    static void accumulate(MemorySegment x, long at, MemorySegment sums, int count) {
        for (int i = 0; i < count; i += LANES) {
            store(load(sums, i).add(load(x, at + i)), sums, i);
        }
    }
}
