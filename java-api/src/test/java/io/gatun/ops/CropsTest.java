package io.gatun.ops;

import static org.junit.jupiter.api.Assertions.assertTrue;

import io.gatun.Context;
import io.gatun.DType;
import io.gatun.Tensor;
import io.gatun.ops.PreprocessReference.Picture;
import io.gatun.testing.KernelShape;
import io.gatun.testing.Sample;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A preprocess of 320 crops of one picture, which is the context's own or wrapped. */
class CropsTest {
    @ParameterizedTest
    @EnumSource
    void cropsMatch(KernelShape shape) {
        check(shape.context());
    }

    /** A copy of each crop's full rows would take 12 MB. */
    @ParameterizedTest
    @ValueSource(strings = {"shared", "staged"})
    void cropsCostWhatTheyRead(String transfers) {
        try (Context context = KernelShape.BUILT_IN.open("gatun.transfers", transfers)) {
            check(context);
            Context.Memory used = context.memory();
            assertTrue(used.liveBytes() + used.pooledBytes() < 2 << 20, used::toString);
        }
    }

    private static void check(Context context) {
        Random random = new Random(4);
        Picture parent = Picture.random(random, 40, 1000, 3);
        try (Sample owned = Sample.dense(context, DType.U8, 40, 1000, 3).fill(parent.levels());
                Arena arena = Arena.ofConfined()) {
            MemorySegment memory =
                    arena.allocateFrom(ValueLayout.JAVA_BYTE, owned.tensor().toByteArray());
            for (Tensor whole : List.of(owned.tensor(), context.wrap(memory, DType.U8, 40, 1000, 3))) {
                List<Picture> pictures = new ArrayList<>();
                List<Tensor> crops = new ArrayList<>();
                while (crops.size() < 320) {
                    // Two sets that overlap within themselves, and not each other.
                    int top = random.nextInt(6) + 20 * random.nextInt(2);
                    int left = random.nextInt(990);
                    pictures.add(parent.crop(top, left, 14, 10));
                    crops.add(whole.slice(0, top, top + 14).slice(1, left, left + 10));
                }
                PreprocessReference.check(Preprocess.stretch(4, 4), pictures, crops, random, 4);
            }
        }
    }
}
