package io.gatun.ops;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import io.gatun.internal.plan.Limits;
import io.gatun.internal.plan.Struct;
import java.io.IOException;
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
            "Blocks",
            "Digits",
            "Reader",
            "Stage",
            "StripTaps",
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
