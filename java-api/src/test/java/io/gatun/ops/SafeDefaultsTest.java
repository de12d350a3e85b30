package io.gatun.ops;

import static io.gatun.testing.Failures.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.gatun.Context;
import io.gatun.DType;
import io.gatun.DeviceImage;
import io.gatun.Tensor;
import io.gatun.TensorScope;
import io.gatun.ops.Preprocess.Anchor;
import io.gatun.ops.Preprocess.Size;
import io.gatun.ops.Resize.Method;
import io.gatun.testing.KernelShape;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Calls that could give a plausible but wrong result, unless they are mended or refused. */
class SafeDefaultsTest {
    private static final String[] SWITCHES = {"channelsLast()", "channelsFirst()"};

    private final Context context = KernelShape.BUILT_IN.context();
    private final TensorScope scope = TensorScope.open();

    @AfterEach
    void closeTensors() {
        scope.close();
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_NONE, names = "(OPENCV|PILLOW)_.*")
    void aPictureUnderAChannelsFirstDefaultIsRefused(Method method) {
        Resize resize = Resize.to(method, 22, 24);
        Tensor photo = context.allocate(DType.U8, 48, 64, 3);
        assertRefused(() -> Ops.resize(photo, resize), SWITCHES);
        assertRefused(() -> Ops.resize(context.allocate(DType.U8, 2, 48, 64, 4), resize), SWITCHES);
        assertArrayEquals(
                new long[] {22, 24, 3}, Ops.resize(photo, resize.channelsLast()).shape());
        Tensor stated = Ops.resize(photo, resize.channelsFirst());
        assertArrayEquals(new long[] {48, 22, 24}, stated.shape());
        // The plan of the stated layout is now cached.
        assertRefused(() -> Ops.resizeInto(photo, resize, stated), SWITCHES);
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_ANY, names = "(OPENCV|PILLOW)_.*")
    void manyChannelsUnderAChannelsLastDefaultAreRefused(Method method) {
        Resize resize = Resize.to(method, 8, 9);
        Tensor planes = context.allocate(DType.U8, 1, 19, 128, 128);
        assertRefused(() -> Ops.resize(planes, resize), SWITCHES);
        assertRefused(() -> Ops.resize(context.allocate(DType.U8, 1, 128, 128), resize), SWITCHES);
        assertArrayEquals(
                new long[] {1, 19, 8, 9},
                Ops.resize(planes, resize.channelsFirst()).shape());
        assertArrayEquals(
                new long[] {1, 8, 9, 128},
                Ops.resize(planes, resize.channelsLast()).shape());
        assertArrayEquals(
                new long[] {8, 9},
                Ops.resize(context.allocate(DType.U8, 128, 128), resize).shape());
    }

    @Test
    void smallFeatureMapsAreNoPictures() {
        Tensor maps = context.allocate(DType.F32, 1, 512, 2, 2);
        assertArrayEquals(
                new long[] {1, 512, 8, 8}, Ops.resize(maps, Resize.linear(8, 8)).shape());
    }

    @Test
    void aMaskNeedsTheLayoutToo() {
        Tensor logits = context.allocate(DType.F32, 1, 19, 128, 128);
        Resize openCv = Resize.to(Method.OPENCV_LINEAR, 8, 9);
        assertRefused(() -> Ops.resizeArgmax(logits, openCv), SWITCHES);
        assertRefused(() -> Ops.resizeArgmax(context.allocate(DType.F32, 1, 32, 32, 2), Resize.linear(8, 9)), SWITCHES);
        assertArrayEquals(
                new long[] {1, 8, 9},
                Ops.resizeArgmax(logits, openCv.channelsFirst()).shape());
    }

    @Test
    void anImageRefusesALayoutThatItCannotObey() {
        DeviceImage image = KernelShape.CPU.context().allocateImage(DType.F32, 1, 8, 6, 2);
        assertRefused(() -> Ops.resize(image, Resize.linear(3, 4).channelsLast()), "NCHW", "channelsLast()");
        assertArrayEquals(
                new long[] {1, 8, 3, 4}, Ops.resize(image, Resize.linear(3, 4)).shape());
    }

    @Test
    void antialiasFollowsTheStepOfAnAffineMap() {
        float[] stripes = new float[1000 * 1000];
        for (int i = 0; i < stripes.length; i++) {
            stripes[i] = i % 2;
        }
        Tensor x = context.tensor(stripes, 1000, 1000);
        Resize crop = Resize.linear(1, 4).affine(1, 500, 1, 500).antialias();
        assertArrayEquals(new float[] {0, 1, 0, 1}, Ops.resize(x, crop).toFloatArray());
        for (int step : new int[] {2, -2}) {
            Resize shrink = Resize.linear(1, 1000).affine(1, 0, step, 500).antialias();
            assertEquals(0.5f, Ops.resize(x, shrink).toFloatArray()[3]);
        }
    }

    @Test
    void aPlaceThatDependsOnTheBatchIsGivenOnlyForOne() {
        Preprocess centred = Preprocess.yolo(640, 640).frameLargest(32);
        assertRefused(() -> centred.placement(1080, 1920), "placements");
        List<Size> mixed = List.of(new Size(1080, 1920), new Size(1920, 1080));
        assertEquals(140, centred.placements(mixed).getFirst().offsetY());
        assertEquals(0, centred.anchor(Anchor.TOP_LEFT).placement(1080, 1920).offsetY());
    }

    @ParameterizedTest
    @EnumSource
    void noCosineIsBeyondOne(KernelShape shape) {
        Random random = new Random(1);
        float[] values = new float[64 * 96];
        for (int i = 0; i < values.length / 2; i++) {
            // Half of the rows take the rescaled pass.
            values[i] = (float) random.nextGaussian() * (i / 96 % 2 == 0 ? 1 : 1e30f);
            values[values.length / 2 + i] = -values[i];
        }
        Tensor rows = shape.context().tensor(values, 64, 96);
        float[] scores = Ops.search(rows, rows, Search.cosine(64)).scores().toFloatArray();
        for (int query = 0; query < 64; query++) {
            float own = scores[64 * query];
            float opposite = scores[64 * query + 63];
            assertTrue(own <= 1 && own > 0.99999f && opposite >= -1 && opposite < -0.99999f, own + " and " + opposite);
        }
    }

    /** The JVM keeps less stack for native code on Windows than these kernels take. */
    @Test
    void aCallAtTheEndOfTheStackComputesOrThrows() {
        Tensor logits = context.tensor(new double[] {0, 0, 0, 0, 1, 1, 1, 1}, 2, 2, 2);
        Tensor classes = context.allocate(DType.I32, 1, 3);
        Runnable call = () -> Ops.resizeArgmaxInto(logits, Resize.cubic(1, 3), classes);
        call.run();
        Ops.copyInto(context.allocate(DType.I32, 1, 3), classes);
        assertTrue(runNearOverflow(call) > 0);
        assertArrayEquals(new int[] {1, 1, 1}, classes.toIntArray());
    }

    /** Runs the call a few kilobytes above the frame that overflows. Returns how far above that this frame is. */
    @SuppressWarnings("InfiniteRecursion") // It runs until the stack is full.
    private static int runNearOverflow(Runnable call) {
        int height;
        try {
            height = runNearOverflow(call) + 1;
        } catch (StackOverflowError deepest) {
            return 0;
        }
        if (height == 200) {
            call.run();
        }
        return height;
    }
}
