package io.gatun.benchmarks.report;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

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
    private static final List<String> PEERS = List.of("torch.compile");
    private static final List<Result> RESULTS = List.of(
            new Result("hypot", 2, 8_000_000, 0.25, Map.of("torch.compile", 3.0)),
            new Result("pool", 1, 1_000_000, 1, Map.of()));

    @TempDir
    Path folder;

    @Test
    void tsvStartsWithRowTimeAndShare() throws IOException {
        assertEquals(
                List.of(
                        "row\tms\tshare_of_copy\tgb_per_s\tdevice\ttorch_compile_ms\ttorch_compile_ratio",
                        "hypot\t2.00000\t0.25000\t4.00000\tA <&> B\t3.00000\t1.50000",
                        "pool\t1.00000\t1.00000\t1.00000\tA <&> B\t\t"),
                Files.readAllLines(saved()));
    }

    @Test
    void meansAreGeometricAndSayWhenAPeerLacksRows() {
        String means = new Table(21, PEERS).geometricMeans(RESULTS);
        assertEquals("geometric mean of 2 50% 1.50x (1)", means.replaceAll(" +", " "));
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
        assertTrue(text.endsWith("hypot pool A <&> B 25% 100% "), text);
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
        Tsv.write(file, "A <&>\tB", PEERS, RESULTS);
        return file;
    }
}
