package io.gatun;

import static io.gatun.testing.Failures.assertFails;
import static io.gatun.testing.Failures.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.gatun.ops.Axes;
import io.gatun.ops.Ops;
import io.gatun.testing.KernelShape;
import io.gatun.testing.Transport;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.ShortBuffer;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class TensorTest {
    private final Context context = KernelShape.BUILT_IN.context();

    @ParameterizedTest
    @EnumSource
    void arraysOfEveryTypeComeBack(Transport transport) {
        try (Context own = transport.open()) {
            assertArrayEquals(
                    new float[] {1, -2}, own.tensor(new float[] {1, -2}, 2).toFloatArray());
            assertArrayEquals(
                    new double[] {1e300}, own.tensor(new double[] {1e300}).toDoubleArray());
            assertArrayEquals(
                    new byte[] {-1, 2, 3},
                    own.tensor(new byte[] {-1, 2, 3}, 3, 1).toByteArray());
            assertArrayEquals(
                    new long[] {Long.MIN_VALUE},
                    own.tensor(new long[] {Long.MIN_VALUE}, 1).toLongArray());
            assertArrayEquals(
                    new double[] {1.5},
                    own.tensor(new short[] {Float.floatToFloat16(1.5f)}, 1).toDoubleArray());
            int[] severalPieces = new Random(1).ints(9_000_001).toArray();
            assertArrayEquals(
                    severalPieces,
                    own.tensor(severalPieces, severalPieces.length).toIntArray());
            assertArrayEquals(new float[0], own.allocate(DType.F32, 3, 0).toFloatArray());
        }
    }

    @ParameterizedTest
    @EnumSource
    void aNewTensorNeverShowsEarlierData(Transport transport) {
        try (Context own = transport.open()) {
            byte[] secret = new byte[1001];
            Arrays.fill(secret, (byte) 7);
            own.tensor(secret, secret.length).close();
            long pooled = own.memory().pooledBytes();
            assertArrayEquals(
                    new byte[secret.length],
                    own.allocate(DType.U8, secret.length).toByteArray());
            assertTrue(own.memory().pooledBytes() < pooled, "the same buffer was used again");
        }
    }

    @ParameterizedTest
    @CsvSource({"true,true", "true,false", "false,true", "false,false"})
    void aBufferGivesItsRemainingElementsInAnyByteOrder(boolean direct, boolean bigEndian) {
        ByteBuffer bytes = (direct ? ByteBuffer.allocateDirect(25) : ByteBuffer.allocate(25))
                .position(1)
                .slice()
                .order(bigEndian ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
        FloatBuffer floats =
                bytes.asFloatBuffer().put(new float[] {1, 2, 3, 4}).limit(3).position(1);
        assertArrayEquals(new float[] {2, 3}, context.tensor(floats, 2).toFloatArray());
        assertArrayEquals(
                new float[] {2, 3},
                context.tensor(floats.asReadOnlyBuffer(), 1, 2).toFloatArray());
        assertEquals(1, floats.position());
        assertRefused(() -> context.tensor(floats, 3), "2 elements", "expected 3");
        assertArrayEquals(
                new double[] {0.1},
                context.tensor(bytes.asDoubleBuffer().put(0.1).flip()).toDoubleArray());
        assertArrayEquals(
                new int[] {258},
                context.tensor(bytes.asIntBuffer().put(258).flip()).toIntArray());
        assertArrayEquals(
                new long[] {258},
                context.tensor(bytes.asLongBuffer().put(258).flip()).toLongArray());
        ShortBuffer half = bytes.asShortBuffer().put(Float.floatToFloat16(1.5f)).flip();
        assertArrayEquals(new float[] {1.5f}, context.tensor(half).toFloatArray());
        assertArrayEquals(
                new byte[] {7}, context.tensor(bytes.put((byte) 7).flip()).toByteArray());
        assertArrayEquals(
                new float[] {6},
                context.tensor(FloatBuffer.wrap(new float[] {5, 6}, 1, 1)).toFloatArray());
    }

    @Test
    void viewsShowTheRightElementsAndCopyNothing() {
        try (Tensor x = context.tensor(IntStream.range(0, 24).toArray(), 2, 3, 4)) {
            long live = context.memory().liveBytes();
            assertArrayEquals(
                    new int[] {5, 6, 17, 18}, x.slice(1, 1, 2).slice(-1, 1, 3).toIntArray());
            assertArrayEquals(
                    new int[] {12, 16, 20},
                    x.permute(2, 0, 1).slice(0, 0, 1).slice(1, 1, 2).toIntArray());
            assertArrayEquals(new long[] {6, 4}, x.reshape(-1, 4).shape());
            assertArrayEquals(
                    new int[] {4, 16},
                    x.slice(1, 1, 3).reshape(2, 8).slice(1, 0, 1).toIntArray());
            assertTrue(x.slice(0, 1, 2).isDense());
            assertFalse(x.permute(1, 0, 2).isDense());
            assertEquals(0, x.slice(2, 4, 4).elementCount());
            assertEquals(live, context.memory().liveBytes());
        }
    }

    @Test
    void aViewBorrowsAndDiesWithItsBase() {
        Tensor base = context.tensor(new float[] {1, 2}, 2);
        Tensor view = base.slice(0, 1, 2);
        view.close();
        assertArrayEquals(new float[] {2}, view.toFloatArray());
        base.close();
        base.close();
        assertFails(IllegalStateException.class, view::toFloatArray, "closed");
        assertFails(IllegalStateException.class, () -> view.map(Access.READ), "closed");
        assertFails(IllegalStateException.class, () -> base.reshape(2, 1), "closed");
        assertFails(IllegalStateException.class, () -> Ops.mean(view, Axes.all()), "closed");
    }

    @ParameterizedTest
    @EnumSource
    void closingAContextClosesEverythingInIt(Transport transport) {
        Context own = transport.open();
        Tensor x = own.allocate(DType.F32, 4);
        own.close();
        own.close();
        x.close();
        assertFails(IllegalStateException.class, x::toFloatArray, "context is closed");
        assertFails(IllegalStateException.class, () -> own.allocate(DType.F32), "context is closed");
        assertFails(IllegalStateException.class, own::finish, "context is closed");
        assertFails(IllegalStateException.class, own::whenDone, "context is closed");
    }

    @Test
    void badShapesAreRefusedWithTheirValues() {
        assertRefused(() -> context.allocate(DType.F32, 2, -3), "[2, -3]", "negative");
        assertRefused(() -> context.allocate(DType.F32, new long[9]), "rank 9", "limit is 8");
        assertRefused(() -> context.allocate(DType.U8, 1L << 32, 1L << 32), "4294967296", "long");
        assertRefused(() -> context.allocate(DType.F64, 0, 1L << 61), "long");
        assertRefused(() -> context.tensor(new float[5], 2, 3), "5 elements", "expected 6");
        try (Tensor x = context.allocate(DType.F32, 2, 3)) {
            assertRefused(() -> x.slice(1, 2, 4), "from 2 to 4", "<= 3");
            assertRefused(() -> x.slice(2, 0, 1), "axis 2", "-2 to 1");
            assertRefused(() -> x.permute(0, 0), "[0, 0]");
            assertRefused(() -> x.reshape(4, -1), "6 elements", "[4, -1]");
            assertRefused(() -> x.permute(1, 0).reshape(6), "Ops.copy");
            assertFails(IllegalStateException.class, x::toIntArray, "F32[2, 3]", "I32");
        }
    }

    @ParameterizedTest
    @EnumSource
    void whenDoneCompletesAfterTheWorkEvenIfTheContextCloses(Transport transport) {
        Context own = transport.open();
        Tensor mean = Ops.mean(own.tensor(new float[] {1, 3}, 2), Axes.all());
        assertArrayEquals(
                new float[] {2},
                own.whenDone().thenApply(done -> mean.toFloatArray()).join());
        var last = own.whenDone();
        own.close();
        assertEquals(null, last.join());
    }
}
