package io.gatun.imageio;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.gatun.Context;
import io.gatun.DType;
import io.gatun.Tensor;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PicturesTest {
    @AutoClose
    private final Context context = Context.open();

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            ints = {
                BufferedImage.TYPE_INT_RGB,
                BufferedImage.TYPE_INT_BGR,
                BufferedImage.TYPE_INT_ARGB_PRE,
                BufferedImage.TYPE_3BYTE_BGR,
                BufferedImage.TYPE_4BYTE_ABGR,
                BufferedImage.TYPE_BYTE_INDEXED,
                BufferedImage.TYPE_BYTE_BINARY
            })
    void readsPartOfAnImageOfAnyType(int type) {
        BufferedImage image = new BufferedImage(9, 7, type);
        image.setRGB(0, 0, 9, 7, TestFiles.noise(9, 7).getRGB(0, 0, 9, 7, null, 0, 9), 0, 9);
        BufferedImage part = image.getSubimage(2, 1, 5, 4);
        Tensor picture = Pictures.read(context, part);
        assertEquals(DType.U8, picture.dtype());
        assertArrayEquals(new long[] {4, 5, 3}, picture.shape());
        assertArrayEquals(TestFiles.rgb(part), picture.toByteArray());
    }

    @Test
    void writesViewsAsPngInGreyColourAndWithAlpha() throws IOException {
        Tensor rgba = context.tensor(new byte[] {1, 2, 3, 4, 5, 6, 7, 8}, 1, 2, 4);
        Path file = folder.resolve("out.png");
        Pictures.writePng(rgba, file);
        assertEquals(0x08050607, ImageIO.read(file.toFile()).getRGB(1, 0));

        Pictures.writePng(rgba.slice(2, 1, 4), file);
        assertArrayEquals(
                new byte[] {2, 3, 4, 6, 7, 8}, Pictures.read(context, file).toByteArray());

        Pictures.writePng(rgba.reshape(2, 4).slice(1, 3, 4), file);
        assertArrayEquals(
                new byte[] {4, 4, 4, 8, 8, 8},
                Pictures.read(context, Files.readAllBytes(file)).toByteArray());
    }

    @Test
    void refusesATensorThatIsNoPicture() {
        for (Tensor tensor : List.of(
                context.allocate(DType.F32, 2, 2, 3),
                context.allocate(DType.U8, 3, 2, 2),
                context.allocate(DType.U8, 0, 2, 3),
                context.allocate(DType.U8, 1, 2, 2, 3))) {
            String message = assertThrows(IllegalArgumentException.class, () -> Pictures.toImage(tensor))
                    .getMessage();
            assertTrue(message.contains("expected U8 [height, width]"), message);
        }
    }
}
