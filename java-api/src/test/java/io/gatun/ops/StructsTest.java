package io.gatun.ops;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import io.gatun.DType;
import io.gatun.internal.geometry.Orientation;
import io.gatun.internal.geometry.Rectangle;
import io.gatun.internal.op.jpeg.JpegJob;
import io.gatun.internal.op.jpeg.JpegPlanner;
import io.gatun.internal.op.jpeg.JpegScan;
import io.gatun.internal.plan.Layout;
import io.gatun.internal.plan.Limits;
import io.gatun.internal.plan.Struct;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** A kernel finds a struct's fields by their order alone, so Java must fill those that it declares, in that order. */
class StructsTest {
    private static final Pattern STRUCT = Pattern.compile("typedef struct \\{([^}]*)} (\\w+);");
    private static final Set<String> NUMBERS = Set.of("Index", "long", "real");

    /** Structs that kernels fill for themselves. */
    private static final Set<String> NOT_FROM_JAVA = Set.of(
            "Assignment",
            "Band",
            "Between",
            "Blocks",
            "BoxAxis",
            "ByteKinds",
            "ChromaAxis",
            "Findings",
            "SamplePlane",
            "Digits",
            "Reader",
            "Stage",
            "StripTaps",
            "Warp",
            "Windows",
            "Writer",
            "Outcome",
            "Place",
            "Ring",
            "Run",
            "Strand",
            "Tables",
            "Tensors",
            "Totals",
            "FourSum",
            "Share",
            "Sums");

    @Test
    void javaFillsTheFieldsThatKernelsDeclare() throws IOException {
        Map<String, List<String>> declared = declared();
        Set<String> seen = new TreeSet<>(NOT_FROM_JAVA);
        for (Job job : Job.random(1, 1000)) {
            for (Limits limits : List.of(Job.GPU, Job.cpu(2))) {
                job.plan(limits).structs().forEach(struct -> check(struct, declared, seen));
            }
        }
        Layout rows = Layout.dense(DType.F32, 20, 8);
        Job.search(Search.dot(1), rows, rows)
                .plan(Job.cpu(2))
                .structs()
                .forEach(struct -> check(struct, declared, seen));
        ByteBuffer bytes = ByteBuffer.allocate(16);
        JpegScan scan = new JpegScan(
                1,
                1,
                new JpegScan.Blocks(1, 1),
                new JpegScan.Blocks(0, 0),
                0,
                List.of(new JpegScan.Component(bytes, bytes, bytes)),
                bytes);
        JpegJob job = new JpegJob(scan, Orientation.UPRIGHT, Rectangle.at(0, 0, 1, 1));
        check(new JpegPlanner(List.of(new JpegPlanner.Placed(job, 0, 3)), 3, 0).describe(0), declared, seen);
        assertEquals(new TreeSet<>(declared.keySet()), seen);
    }

    private static void check(Struct struct, Map<String, List<String>> declared, Set<String> seen) {
        List<String> filled = new ArrayList<>();
        struct.fields().forEach((name, value) -> {
            Object element = value instanceof List<?> array ? array.getFirst() : value;
            String field = value instanceof List<?> array ? name + "[" + array.size() + "]" : name;
            if (element instanceof Struct inner) {
                check(inner, declared, seen);
                field = inner.name() + " " + field;
            }
            filled.add(field);
        });
        assertEquals(declared.get(struct.name()), filled, struct.name());
        seen.add(struct.name());
    }

    /** Each struct's fields, with the type of those that are not numbers. */
    private static Map<String, List<String>> declared() throws IOException {
        String source = KernelFiles.text().replaceAll("(?s)/\\*.*?\\*/", "");
        String dims = source.replaceFirst("(?s).*#define MAX_DIMS (\\d+).*", "$1");
        Map<String, List<String>> structs = new HashMap<>();
        for (MatchResult struct : STRUCT.matcher(source).results().toList()) {
            List<String> fields = new ArrayList<>();
            for (String line : struct.group(1).replace("MAX_DIMS", dims).strip().split(";\\s*", 0)) {
                List<String> words = List.of(line.split(",? +", 0));
                String type = NUMBERS.contains(words.getFirst()) ? "" : words.getFirst() + " ";
                words.stream().skip(1).forEach(name -> fields.add(type + name));
            }
            assertNull(structs.put(struct.group(2), fields), "two structs are named " + struct.group(2));
        }
        return structs;
    }
}
