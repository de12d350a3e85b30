package io.gatun.conformance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertLinesMatch;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.gatun.Context;
import io.gatun.Npy;
import java.awt.image.BufferedImage;
import java.awt.image.DataBuffer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.imageio.ImageIO;
import javax.imageio.ImageTypeSpecifier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConformanceTest {
    private static final String HEADER = "name|op|source|inputs|params|expected|tolerance\n";

    private final ByteArrayOutputStream output = new ByteArrayOutputStream();

    @TempDir
    Path folder;

    @BeforeEach
    void writeArrays() throws IOException {
        try (Context context = Context.open()) {
            Npy.write(context.tensor(new float[] {3, 5}, 2), folder.resolve("x.npy"));
            Npy.write(context.tensor(new float[] {4, 12}, 2), folder.resolve("y.npy"));
            Npy.write(context.tensor(new float[] {5, 13}, 2), folder.resolve("right.npy"));
            Npy.write(context.tensor(new float[] {5, 14}, 2), folder.resolve("wrong.npy"));
            Npy.write(context.tensor(new float[] {5, 13}, 1, 2), folder.resolve("matrix.npy"));
            Npy.write(context.tensor(new double[] {5, 13}, 2), folder.resolve("doubles.npy"));
        }
    }

    @Test
    void namesEachCaseThatIsWrongOrCannotBeRun() throws IOException {
        assertFalse(run(HEADER + """
                good|hypot||x.npy,y.npy||right.npy|ulp=2
                value|hypot||x.npy,y.npy||wrong.npy|ulp=2
                shape|hypot||x.npy,y.npy||matrix.npy|ulp=2
                type|hypot||x.npy,y.npy||doubles.npy|ulp=2
                file|hypot||x.npy,z.npy||right.npy|ulp=2
                count|hypot||x.npy,y.npy,y.npy||right.npy|ulp=2
                param|hypot||x.npy,y.npy|fast=1|right.npy|ulp=2
                op|softmax||picture.png||right.npy|ulp=2
                short|hypot
                """));
        assertLinesMatch(
                List.of(
                        "Running 9 cases on .+",
                        "FAILED value \\(line 3\\): 1 of 2 values differ; the first, at 1, is 1[23].*, expected 14.0",
                        "FAILED shape (line 4): got F32 [2], expected F32 [1, 2]",
                        "FAILED type (line 5): got F32 [2], expected F64 [2]",
                        "FAILED file .*z.npy.*",
                        "FAILED count .*has 3 inputs; expected 2",
                        "FAILED param .*unknown parameters \\{fast=1}",
                        "FAILED op .*unknown operator 'softmax'",
                        "FAILED short .*the tolerance is ''.*",
                        "1 passed, 8 failed"),
                output.toString(UTF_8).lines().toList());
    }

    @Test
    void readsATableAsASpreadsheetSavesItAndSelectsByOperator() throws IOException {
        String table = """
                Op|Name|Inputs|Params|Expected|Tolerance|
                ||||||
                hypot|good|"x.npy,y.npy"||right.npy |"rtol=1e-6,atol=0"|
                softmax|other

                """;
        assertTrue(run("\uFEFF" + table.replace("\n", "\r\n"), "hypot"));
        assertEquals(
                "1 passed, 0 failed", output.toString(UTF_8).lines().toList().getLast());
    }

    @Test
    void aRefusalPassesOnlyWhereItIsAllowedAndNamesAFeature() throws IOException {
        BufferedImage signed = ImageTypeSpecifier.createGrayscale(16, DataBuffer.TYPE_SHORT, true)
                .createBufferedImage(2, 2);
        ImageIO.write(signed, "tiff", folder.resolve("signed.tif").toFile());
        assertTrue(run(HEADER + "allowed|decode_or_refuse||signed.tif||right.npy|exact\n"), output::toString);
        assertFalse(run(HEADER + "required|decode||signed.tif||right.npy|exact\n"));
        assertFalse(run(HEADER + "missing|decode_or_refuse||none.tif||right.npy|exact\n"));
    }

    @Test
    void skipsF64CasesOnRequestAndCountsThem() throws IOException {
        String wrongDoubles = HEADER + "type|hypot||x.npy,y.npy||doubles.npy|ulp=2\n";
        assertFalse(run(wrongDoubles, Conformance.WITHOUT_F64));
        assertTrue(run(wrongDoubles + "good|hypot||x.npy,y.npy||right.npy|ulp=2\n", Conformance.WITHOUT_F64));
        assertEquals(
                "1 passed, 0 failed, 1 skipped",
                output.toString(UTF_8).lines().toList().getLast());
    }

    @Test
    void runningNothingIsAnError() {
        assertThrows(IOException.class, () -> run(HEADER));
        assertThrows(IOException.class, () -> run("name,op\ngood,hypot\n"));
        String message = assertThrows(IOException.class, () -> run(HEADER + "a|hypot\n", "hypo"))
                .getMessage();
        assertTrue(message.endsWith("no case of 'hypo'; its operators are [hypot]"), message);
    }

    private boolean run(String table, String... ops) throws IOException {
        Files.writeString(folder.resolve("cases.tsv"), table.replace('|', '\t'));
        return Conformance.run(folder, List.of(ops), new PrintStream(output, true, UTF_8));
    }
}
