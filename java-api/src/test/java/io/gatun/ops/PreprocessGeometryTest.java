package io.gatun.ops;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.gatun.DType;
import io.gatun.internal.geometry.Cut;
import io.gatun.internal.geometry.Rectangle;
import io.gatun.internal.op.preprocess.PreprocessPlanner;
import io.gatun.internal.op.resize.Pictures;
import io.gatun.internal.op.resize.fixed.FixedLaunches;
import io.gatun.internal.op.resize.fixed.Input;
import io.gatun.internal.op.resize.fixed.Target;
import io.gatun.internal.plan.Layout;
import io.gatun.internal.plan.Limits;
import io.gatun.ops.Preprocess.Anchor;
import io.gatun.ops.Preprocess.Placement;
import io.gatun.ops.Preprocess.Size;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** Sizes, offsets and shapes, with no device. The sizes are those that transformers 5.17 gives. */
class PreprocessGeometryTest {
    private static final List<Size> PICTURES = List.of(
            new Size(480, 640), new Size(1080, 1920), new Size(1001, 333), new Size(25, 2048), new Size(14, 42));

    @Test
    void eachRuleRoundsAsItsModelDoes() {
        assertSizes(SizeRule.shorterSide(224), "224x298 224x398 673x224 224x18350 224x672");
        assertSizes(SizeRule.shorterSide(800, 1333), "800x1066 750x1333 1333x443 16x1333 444x1333");
        assertSizes(SizeRule.longerSide(1024), "768x1024 576x1024 1024x341 13x1024 341x1024");
        assertSizes(SizeRule.within(500, 700, RoundingMode.FLOOR), "500x666 393x700 500x166 8x700 233x700");
        assertSizes(SizeRule.leastChange(518, 518).multipleOf(7), "518x693 518x924 518x175 7x518 175x518");
        assertSizes(SizeRule.fixed(384, 500).multipleOf(32), "384x512 384x512 384x512 384x512 384x512");
        assertSizes(SizeRule.pixels(3136, 1003520).multipleOf(28), "476x644 728x1316 1008x336 28x2044 56x112");
        assertSizes(SizeRule.within(1024, 1024, RoundingMode.HALF_EVEN), "768x1024 576x1024 1024x341 12x1024 341x1024");
        assertSizes(SizeRule.original(), "480x640 1080x1920 1001x333 25x2048 14x42");
    }

    @Test
    void anchorsDifferOnlyInAnOddPixel() {
        assertEquals(List.of(-2L, -2L, -2L, 1L, 2L), offsets(Anchor.CENTER_EVEN));
        assertEquals(List.of(-2L, -2L, -1L, 1L, 2L), offsets(Anchor.CENTER_DOWN));
        assertEquals(List.of(-2L, -2L, -1L, 2L, 2L), offsets(Anchor.CENTER_FLOOR));
        assertEquals(List.of(0L, 0L, 0L, 0L, 0L), offsets(Anchor.TOP_LEFT));
    }

    @Test
    void theLargestFrameFollowsTheBatch() {
        Preprocess recipe = Preprocess.of(SizeRule.longerSide(640)).frameLargest(32);
        List<Size> two = List.of(new Size(1080, 1920), new Size(480, 640));
        assertFalse(recipe.hasFixedShape());
        assertArrayEquals(new long[] {1, 3, 384, 640}, recipe.shape(two.subList(0, 1)));
        assertArrayEquals(new long[] {2, 480, 640, 3}, recipe.channelsLast().shape(two));
        assertEquals(
                List.of(new Placement(1 / 3.0, 1 / 3.0, 0, 12, two.getFirst(), new Size(384, 640))),
                recipe.placements(two.subList(0, 1)));
        Size frame = two.getLast();
        assertEquals(
                List.of(
                        new Placement(1 / 3.0, 1 / 3.0, 0, 60, two.getFirst(), frame),
                        new Placement(1, 1, 0, 0, frame, frame)),
                recipe.placements(two));
    }

    @Test
    void patchesOfAllPicturesFollowOneAnother() {
        Preprocess recipe = Preprocess.of(SizeRule.original().multipleOf(28)).patches(14, 2, 2);
        assertArrayEquals(new long[] {8 + 24, 1176}, recipe.shape(List.of(new Size(30, 50), new Size(84, 56))));
        assertTrue(recipe.frame(56, 56).hasFixedShape());
        assertArrayEquals(new long[] {48, 1176}, recipe.frame(56, 56).shape(3));
    }

    @Test
    void badGeometryIsRefusedByName() {
        Preprocess free = Preprocess.of(SizeRule.shorterSide(8));
        assertRefused("depends on the pictures", () -> free.shape(2));
        assertRefused("no pictures", () -> free.shape(List.of()));
        assertRefused("picture 1 to 8x16", () -> free.shape(List.of(new Size(4, 4), new Size(4, 8))));
        assertRefused("height 0", () -> free.resized(0, 4));
        assertRefused("multiples of 6", () -> free.patches(3, 2, 1).shape(List.of(new Size(4, 4))));
        assertRefused("size 0", () -> free.patches(0, 1, 1));
        assertRefused("multiple is 0", () -> free.frameLargest(0));
        assertRefused("finite", () -> free.fillNormalized(Double.NaN));
        assertRefused("shorter side 0", () -> SizeRule.shorterSide(0));
        assertRefused("9 to 4 pixels", () -> SizeRule.pixels(9, 4));
        assertRefused("multiples of 0", () -> SizeRule.original().multipleOf(0));
        assertRefused("CEILING", () -> SizeRule.within(1, 1, RoundingMode.CEILING));
    }

    @Test
    void badVideoFramesAreRefusedByName() {
        assertRefused("NV12 frame 0 is U8[7, 4]", () -> frames(Yuv.nv12(), u8(7, 4)));
        assertRefused("NV21 frame 1 is U8[6, 5]", () -> frames(Yuv.nv21(), u8(6, 4), u8(6, 5)));
        assertRefused("NV12 batch is U8[6, 6, 3]", () -> frames(Yuv.nv12(), u8(6, 6, 3)));
        assertRefused("is U8[0, 4]", () -> frames(Yuv.nv12(), u8(0, 4)));
        assertRefused("F32[6, 4]", () -> frames(Yuv.nv12(), Layout.dense(DType.F32, 6, 4)));
        assertRefused("Yuv.i420().planes()", () -> frames(Yuv.i420(), u8(6, 8).slice(1, 0, 4)));
        assertRefused("expected 3 for each I420 frame", () -> frames(Yuv.i420().planes(), u8(4, 4), u8(2, 2)));
        assertRefused("V plane U8[2, 3]", () -> frames(Yuv.i420().planes(), u8(4, 4), u8(2, 2), u8(2, 3)));
        assertRefused("U8[2, 2]; expected [2, 4]", () -> frames(Yuv.nv12().planes(), u8(4, 4), u8(2, 2)));
        assertRefused("Y plane U8[4]", () -> frames(Yuv.nv12().planes(), u8(4), u8(2, 2)));
    }

    private static void frames(Yuv format, Layout... tensors) {
        Preprocess.yolo(8, 8).from(format).planner.result(List.of(tensors));
    }

    private static Layout u8(long... shape) {
        return Layout.dense(DType.U8, shape);
    }

    /** For widths that pass the frame's by 5, 4, 3, -3 and -4. */
    private static List<Long> offsets(Anchor anchor) {
        Preprocess recipe = Preprocess.of(SizeRule.original()).frame(1, 10).anchor(anchor);
        return Stream.of(15, 14, 13, 7, 6)
                .map(width -> recipe.placement(1, width).offsetX())
                .toList();
    }

    private static void assertSizes(SizeRule rule, String expected) {
        List<String> sizes = PICTURES.stream()
                .map(picture -> Preprocess.of(rule).resized(picture.height(), picture.width()))
                .map(size -> size.height() + "x" + size.width())
                .toList();
        assertEquals(expected, String.join(" ", sizes), rule.toString());
    }

    private static void assertRefused(String cause, Executable call) {
        String message = assertThrows(IllegalArgumentException.class, call).getMessage();
        assertTrue(message.contains(cause), message);
    }

    @Test
    void aCutReadsAllThatItsWeightsReachAndLittleMore() {
        Random random = new Random(21);
        Limits limits = new Limits(false, 1, 1, 64 << 10, true);
        Resize.Method[] filters = Arrays.stream(Resize.Method.values())
                .filter(method -> method.name().matches("PILLOW.*|TORCHVISION.*|OPENCV_LINEAR"))
                .toArray(Resize.Method[]::new);
        for (int i = 0; i < 3000; i++) {
            int longest = i % 100 == 0 ? 40_000_000 : i % 2 == 0 ? 40 : 5000;
            var size = new io.gatun.internal.geometry.Size(1 + random.nextInt(40), 1 + random.nextInt(longest));
            int resized = longest > 5000 ? (int) size.width() / 3 + 1 : 1 + random.nextInt(400);
            Resize.Method filter = filters[random.nextInt(filters.length)];
            if (longest > 5000 && filter.name().startsWith("TORCHVISION")) {
                continue;
            }
            PreprocessPlanner planner = Preprocess.stretch(1 + random.nextInt(50), resized)
                    .frame(1 + random.nextInt(30), 1 + random.nextInt(300))
                    .filter(filter)
                    .planner;
            Cut cut = planner.cuts(List.of(size)).getFirst().getFirst();
            Pictures pixels = Pictures.of(Layout.dense(DType.U8, 1, 1, 3), true);
            Input part = Input.of(0, 0, pixels).around(cut.read(), size);
            assertDoesNotThrow(
                    () -> new FixedLaunches(planner.filter(), null, limits, false)
                            .add(part, Target.of(0, pixels), cut.rows(), cut.columns(), 0),
                    () -> filter + " " + cut);
        }
        var frame = new io.gatun.internal.geometry.Size(1080, 1920);
        Rectangle read = Preprocess.clip()
                .planner
                .cuts(List.of(frame))
                .getFirst()
                .getFirst()
                .read();
        assertTrue(read.height() == 1080 && read.width() < 1110, read::toString);
    }
}
