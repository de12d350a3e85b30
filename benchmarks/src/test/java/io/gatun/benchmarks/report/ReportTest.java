package io.gatun.benchmarks.report;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.gatun.benchmarks.work.Baseline;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportTest {
    private static final Table TABLE =
            new Table(21, List.of("A", "torch.compile", "PoCL"), List.of("A", "torch.compile"));
    private static final List<Result> RESULTS = List.of(
            new Result(
                    "hypot",
                    2,
                    8_000_000,
                    Map.of(Baseline.KERNEL, 1.0, Baseline.MEMCPY, 0.5),
                    Map.of("A", 8.0, "torch.compile", 3.0, "PoCL", 1.0)),
            new Result("pool", 1, 1_000_000, Map.of(Baseline.KERNEL, 1.0, Baseline.READ, 0.8), Map.of("A", 6.0)));

    @TempDir
    Path folder;

    @Test
    void tsvStartsWithRowTimeAndShare() throws IOException {
        assertEquals(
                List.of(
                        "row,ms,share_of_copy,gb_per_s,device,fastest_copy,share_of_read,strongest_peer,strongest_ratio,"
                                + "a_ms,a_ratio,torch_compile_ms,torch_compile_ratio,pocl_ms,pocl_ratio",
                        "hypot,2,0.25,4,A <&> B,memcpy,,torch.compile,1.5,8,4,3,1.5,1,0.5",
                        "pool,1,1,1,A <&> B,kernel,0.8,A,6,6,6,,,,"),
                Files.readString(saved())
                        .replace('\t', ',')
                        .replaceAll("\\.?0{4,}", "")
                        .lines()
                        .toList());
    }

    @Test
    void aRowIsJudgedByItsLimitAndItsStrongestRival() {
        assertEquals(
                "hypot 2.0000 4.0 25% memcpy 4.00x 1.50x 0.50x 1.50x torch.compile",
                TABLE.line(RESULTS.get(0)).replaceAll(" +", " "));
        assertEquals(
                "pool 1.0000 1.0 80% read 6.00x - - 6.00x A",
                TABLE.line(RESULTS.get(1)).replaceAll(" +", " "));
    }

    @Test
    void meansAreGeometricAndSayWhenAPeerLacksRows() {
        String means = TABLE.geometricMeans(RESULTS);
        assertEquals("geometric mean of 2 45% 4.90x 1.50x (1) 0.50x (1) 3.00x", means.replaceAll(" +", " "));
    }

    @Test
    void chartIsXmlWithTheDeviceAndTheShares() throws Exception {
        Path file = saved();
        Files.writeString(file, "\uFEFF" + Files.readString(file).replace("\n", "\r\n"));
        byte[] svg = Chart.svg(List.of(Tsv.read(file))).getBytes(StandardCharsets.UTF_8);
        String text = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(new ByteArrayInputStream(svg))
                .getDocumentElement()
                .getTextContent()
                .replaceAll("\\s+", " ");
        assertTrue(text.endsWith("hypot pool A <&> B 25% 80% "), text);
    }

    @Test
    void anotherKindOfFileIsRefusedByName() throws IOException {
        Path file = Files.writeString(folder.resolve("other.tsv"), "name\tage\nx\t1\n");
        String message = assertThrows(IllegalArgumentException.class, () -> Tsv.read(file))
                .getMessage();
        assertTrue(message.contains("other.tsv"), message);
    }

    private Path saved() throws IOException {
        Path file = folder.resolve("results.tsv");
        Tsv.write(file, "A <&>\tB", TABLE, RESULTS);
        return file;
    }
}
