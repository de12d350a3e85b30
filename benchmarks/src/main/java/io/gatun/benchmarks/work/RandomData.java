package io.gatun.benchmarks.work;

import io.gatun.DType;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;

/**
 * An endless, seeded sequence for each type: floats in [-1, 1), u8 levels, and I64 ones for masks. It repeats after a
 * prime number of elements, so gigabytes fill at the speed of a copy and any element is known without reading it back.
 */
public final class RandomData {
    private static final int PERIOD = 1_000_003;
    private static final float[] FLOATS = new float[PERIOD];
    private static final Map<DType, MemorySegment> PERIODS = new ConcurrentHashMap<>();

    static {
        SplittableRandom random = new SplittableRandom(6);
        for (int i = 0; i < PERIOD; i++) {
            // Nothing rounds to an f16 zero, which a row of one element could not normalise.
            FLOATS[i] = random.nextFloat(0x1p-12f, 1) * (random.nextBoolean() ? 1 : -1);
        }
    }

    private RandomData() {}

    public static double at(DType dtype, long index) {
        float value = FLOATS[(int) (index % PERIOD)];
        return switch (dtype) {
            case F32, F64 -> value;
            case F16 -> Float.float16ToFloat(Float.floatToFloat16(value));
            case U8 -> (int) (Math.abs(value) * 256);
            case I32, I64 -> 1;
        };
    }

    /** Fills {@code target} with the sequence from element {@code first} on. */
    public static void fill(MemorySegment target, DType dtype, long first) {
        MemorySegment period = PERIODS.computeIfAbsent(dtype, RandomData::period);
        for (long done = 0; done < target.byteSize(); ) {
            long from = (first * dtype.byteSize() + done) % period.byteSize();
            long bytes = Math.min(period.byteSize() - from, target.byteSize() - done);
            MemorySegment.copy(period, from, target, done, bytes);
            done += bytes;
        }
    }

    private static MemorySegment period(DType dtype) {
        ByteBuffer bytes = ByteBuffer.allocate(PERIOD * dtype.byteSize()).order(ByteOrder.nativeOrder());
        for (int i = 0; i < PERIOD; i++) {
            double value = at(dtype, i);
            switch (dtype) {
                case F16 -> bytes.putShort(Float.floatToFloat16((float) value));
                case F32 -> bytes.putFloat((float) value);
                case F64 -> bytes.putDouble(value);
                case U8 -> bytes.put((byte) (int) value);
                case I32 -> bytes.putInt((int) value);
                case I64 -> bytes.putLong((long) value);
            }
        }
        return MemorySegment.ofArray(bytes.array());
    }
}
