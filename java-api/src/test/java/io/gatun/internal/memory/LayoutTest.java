package io.gatun.internal.memory;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.gatun.DType;
import io.gatun.internal.plan.Layout;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Reshaping and overlap, against lists of every element's position. */
class LayoutTest {
    @Test
    void aReshapeSucceedsExactlyWhenStridesCanExpressIt() {
        for (int seed = 0; seed < 3000; seed++) {
            Random random = new Random(seed * 7919L);
            Layout view = randomView(random, DType.F32);
            List<Long> sizes = new ArrayList<>();
            for (long rest = view.count(); sizes.size() < 3; rest /= sizes.getLast()) {
                long size = random.nextInt(1, 7);
                sizes.add(sizes.size() == 2 ? rest : rest % size == 0 ? size : 1);
            }
            long[] shape = sizes.stream().mapToLong(Long::longValue).toArray();
            List<Long> positions = positions(view);
            long[] strides = {step(positions, shape[1] * shape[2]), step(positions, shape[2]), step(positions, 1)};
            if (positions(new Layout(DType.F32, shape, strides, true)).equals(positions)) {
                assertEquals(positions, positions(view.reshape(shape)), "seed " + seed);
            } else {
                assertThrows(IllegalArgumentException.class, () -> view.reshape(shape), "seed " + seed);
            }
        }
    }

    @Test
    void viewsOverlapExactlyWhenTheyShareAByte() {
        for (int seed = 0; seed < 3000; seed++) {
            Random random = new Random(seed * 7919L);
            Layout a = randomView(random, DType.F32);
            Layout b = randomView(random, random.nextBoolean() ? DType.F32 : DType.U8);
            int aStart = 4 * random.nextInt(40);
            int bStart = random.nextInt(160);
            boolean shared = bytes(a, aStart).intersects(bytes(b, bStart));
            assertEquals(shared, Overlap.intersect(a, aStart, b, bStart), "seed " + seed);
        }
    }

    private static long step(List<Long> positions, long index) {
        return index < positions.size() ? positions.get((int) index) : 0;
    }

    private static Layout randomView(Random random, DType type) {
        Layout layout =
                Layout.dense(type, random.longs(random.nextInt(1, 5), 1, 7).toArray());
        for (int axis = 0; axis < layout.rank(); axis++) {
            if (random.nextBoolean()) {
                layout = layout.slice(axis, 0, random.nextLong(layout.size(axis)) + 1);
            }
        }
        List<Integer> order =
                new ArrayList<>(IntStream.range(0, layout.rank()).boxed().toList());
        if (random.nextBoolean()) {
            Collections.shuffle(order, random);
        }
        return layout.permute(order.stream().mapToInt(Integer::intValue).toArray());
    }

    private static List<Long> positions(Layout layout) {
        List<Long> positions = new ArrayList<>();
        for (long i = 0; i < layout.count(); i++) {
            long position = 0;
            long rest = i;
            for (int axis = layout.rank() - 1; axis >= 0; axis--) {
                position += rest % layout.size(axis) * layout.stride(axis);
                rest /= layout.size(axis);
            }
            positions.add(position);
        }
        return positions;
    }

    private static BitSet bytes(Layout layout, int start) {
        BitSet bytes = new BitSet();
        int size = layout.type().byteSize();
        for (long position : positions(layout)) {
            bytes.set(start + (int) position * size, start + (int) (position + 1) * size);
        }
        return bytes;
    }
}
