package io.gatun.examples.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.gatun.Context;
import io.gatun.Device;
import io.gatun.Tensor;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoTest {
    @AutoClose
    private static final Context CONTEXT = Context.open(Device.all().getFirst());

    private final ByteArrayOutputStream output = new ByteArrayOutputStream();
    private final PrintStream out = new PrintStream(output, true, UTF_8);

    @Test
    void drawsASheetForEachReadablePhoto(@TempDir Path photos, @TempDir Path sheets) throws IOException {
        for (String folder : List.of("a", "b")) {
            BufferedImage thin = new BufferedImage(folder.equals("a") ? 1 : 900, 1, BufferedImage.TYPE_INT_RGB);
            ImageIO.write(
                    thin,
                    "png",
                    Files.createDirectory(photos.resolve(folder))
                            .resolve("cat.png")
                            .toFile());
        }
        Path broken = Files.writeString(photos.resolve("a/broken.jpg"), "not a photo");
        Demo demo = new Demo(CONTEXT, sheets, out);

        assertFalse(demo.drawSheets(List.of(photos)));
        assertTrue(output.toString(UTF_8).contains(broken + ": the format is unknown"));
        assertTrue(demo.drawSheets(List.of()));
        assertEquals(
                Set.of("cat-sheet-2.png", "cat-sheet.png", "test-picture-sheet.png"),
                Set.of(sheets.toFile().list()));
    }

    @Test
    void theBuiltInDeviceShowsEveryOperator(@TempDir Path sheets) throws IOException {
        try (Context builtIn = Context.open(Device.builtIn())) {
            assertTrue(new Demo(builtIn, sheets, out).drawSheets(List.of()));
            assertEquals(
                    List.of("test-picture-sheet.png"), List.of(sheets.toFile().list()));
            assertEquals(
                    6,
                    new Analysis(builtIn)
                            .panels(builtIn.tensor(new byte[12], 2, 2, 3))
                            .size());
            assertTrue(OperatorTable.print(builtIn, OperatorTable.ROW_UNIT, out), () -> output.toString(UTF_8));
        }
    }

    @Test
    void edgeStrengthIsTheLengthOfTheGradient() {
        Tensor ramp = CONTEXT.tensor(new float[] {0, 6, 12, 8, 14, 20}, 2, 3);
        float inner = (float) Math.hypot(6, 4);
        assertArrayEquals(
                new float[] {5, inner, 5, 5, inner, 5},
                new Analysis(CONTEXT).edgeStrength(ramp, 3, 2).toFloatArray(),
                1e-5f);
    }

    @Test
    void everyOperatorAgreesWithPlainJava() {
        assertTrue(OperatorTable.print(CONTEXT, OperatorTable.ROW_UNIT, out), () -> output.toString(UTF_8));
    }

    @Test
    void aWrongResultFailsTheTable() {
        Tensor x = CONTEXT.tensor(new float[] {1, 2}, 2);
        for (float wrong : new float[] {1.0001f, Float.NaN}) {
            Tensor result = CONTEXT.tensor(new float[] {wrong, 2}, 2);
            OperatorTable.Row row =
                    new OperatorTable.Row("copy", List.of(x), result, () -> {}, in -> Reference.copy(in.get(0)));
            assertFalse(OperatorTable.print(CONTEXT, List.of(row), out));
        }
        assertTrue(output.toString(UTF_8).contains("WRONG"));
    }
}
