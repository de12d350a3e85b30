package io.gatun.bindings;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.gatun.bindings.loader.NativeLibrary;
import java.io.IOException;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Compares the headers with the declarations that jextract quotes above each binding, so it needs no jextract. */
class DriftTest {
    private static final Path ROOT = Path.of(System.getProperty("gatun.root"));
    private static final String CONSTANT = "#define (GATUN_\\w+) +(\\S.*)";
    private static final String FUNCTION = "(?m)^\\w[\\w *]*\\b(gatun_\\w+)\\([^)]*\\)";
    private static final List<String> DECLARATIONS =
            List.of(CONSTANT, "GATUN_\\w+(?: = \\w+)?(?=,\\n|\\n})", "struct gatun_\\w+ \\{[^}]*}", FUNCTION);

    @ParameterizedTest
    @CsvSource({"native/include/gatun.h, .", "integrations/imageio/native/include/gatun_decoders.h, decoders"})
    void bindingsMatchTheHeader(String header, String folder) throws IOException {
        Set<String> declared = declarations(withoutComments(header));
        Set<String> bound = declarations(quotedByBindings(folder));
        assertEquals(Set.of(), difference(declared, bound), "Only in the header; run ./dev bindings");
        assertEquals(Set.of(), difference(bound, declared), "Only in the bindings; run ./dev bindings");
    }

    @ParameterizedTest
    @CsvSource({
        "GATUN_HOST_SLOTS 4, GATUN_HOST_SLOTS 5",
        "GATUN_NO_DEVICE = 3, GATUN_NO_DEVICE = 7",
        "uint32_t access;, uint64_t access;",
        "void *slot3, uint64_t slot3",
        "#endif, void gatun_added(void);"
    })
    void aChangeToTheHeaderIsNoticed(String from, String to) throws IOException {
        assertNotEquals(declarations(header()), declarations(header().replace(from, to)));
    }

    @Test
    void theLibraryExportsEveryFunction() throws IOException {
        NativeLibrary.load();
        NativeLibrary.load();
        List<String> names = matches(FUNCTION, header()).map(m -> m.group(1)).toList();
        assertTrue(names.contains("gatun_launch_queued"));
        names.forEach(name -> assertTrue(SymbolLookup.loaderLookup().find(name).isPresent(), name));
    }

    private static String header() throws IOException {
        return withoutComments("native/include/gatun.h");
    }

    private static String withoutComments(String header) throws IOException {
        return Files.readString(ROOT.resolve(header)).replaceAll("(?s) */\\*.*?\\*/", "");
    }

    private static String quotedByBindings(String folder) throws IOException {
        StringBuilder quotes = new StringBuilder();
        try (Stream<Path> files = Files.list(ROOT.resolve("bindings/src/generated/java/io/gatun/bindings/" + folder))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                matches("(?s)\\{@snippet lang=c :(.*?)\\*/", Files.readString(file))
                        .forEach(quote -> quotes.append(quote.group(1)));
            }
        }
        return quotes.toString().replaceAll("(?m)^ *\\* ", "");
    }

    private static Set<String> declarations(String text) {
        // jextract spells out the lengths of arrays.
        String expanded = text;
        for (MatchResult constant : matches(CONSTANT, text).toList()) {
            expanded = expanded.replace("[" + constant.group(1) + "]", "[" + constant.group(2) + "]");
        }
        Set<String> found = new TreeSet<>();
        for (String pattern : DECLARATIONS) {
            matches(pattern, expanded)
                    .forEach(m -> found.add(m.group().replaceAll("\\s+", " ").replace("(void)", "()")));
        }
        return found;
    }

    private static Stream<MatchResult> matches(String pattern, String text) {
        return Pattern.compile(pattern).matcher(text).results();
    }

    private static Set<String> difference(Set<String> left, Set<String> right) {
        Set<String> rest = new TreeSet<>(left);
        rest.removeAll(right);
        return rest;
    }
}
