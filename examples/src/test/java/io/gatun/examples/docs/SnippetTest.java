package io.gatun.examples.docs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compiles every block of Java in the README and the manual. DEVELOPERS.md has the conventions. */
class SnippetTest {
    private static final JavaCompiler COMPILER = ToolProvider.getSystemJavaCompiler();
    private static final StandardJavaFileManager FILES = COMPILER.getStandardFileManager(null, null, null);

    @TempDir
    static Path classes;

    @AfterAll
    static void closeFiles() throws IOException {
        FILES.close();
    }

    @Test
    void snippetsCompile() throws IOException {
        assertCompile(false);
    }

    @Test
    @Tag("spark")
    void sparkSnippetsCompile() throws IOException {
        assertCompile(true);
    }

    @Test
    void aMistakeIsNamedByPageAndLine() {
        List<String> errors = errors(Snippet.of("page.md", """
                # Title

                <!-- given: float[] values -->
                ```java
                import java.time.Duration; // not among the usual ones

                Tensor x = context.tensor(values, Duration.ZERO.toDays());
                Ops.absent(x);
                ```

                ```java
                public class Whole {
                    Tensor notImported;
                }
                ```
                """));
        assertEquals(2, errors.size(), errors.toString());
        assertTrue(errors.get(0).startsWith("page.md:8: cannot find symbol"), errors.get(0));
        assertTrue(errors.get(1).startsWith("page.md:13: cannot find symbol"), errors.get(1));
    }

    private static void assertCompile(boolean spark) throws IOException {
        Path root = Path.of(System.getProperty("gatun.root"));
        List<Snippet> snippets = new ArrayList<>();
        try (Stream<Path> top = Files.list(root);
                Stream<Path> manual = Files.walk(root.resolve("docs"))) {
            for (Path page : Stream.concat(top, manual)
                    .filter(file -> file.toString().endsWith(".md"))
                    .sorted()
                    .toList()) {
                snippets.addAll(Snippet.of(root.relativize(page).toString(), Files.readString(page)));
            }
        }
        snippets.removeIf(snippet -> snippet.needsSpark() != spark);
        assertFalse(snippets.isEmpty(), "no snippet was found under " + root);
        List<String> errors = errors(snippets);
        assertTrue(errors.isEmpty(), () -> "\n" + String.join("\n", errors) + "\n");
    }

    private static List<String> errors(List<Snippet> snippets) {
        List<String> options = List.of("-proc:none", "-d", classes.toString());
        List<String> errors = new ArrayList<>();
        for (Snippet snippet : snippets) {
            DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
            COMPILER.getTask(null, FILES, diagnostics, options, null, List.of(file(snippet)))
                    .call();
            for (Diagnostic<?> diagnostic : diagnostics.getDiagnostics()) {
                if (diagnostic.getKind() == Diagnostic.Kind.ERROR) {
                    long line = snippet.firstLine() + diagnostic.getLineNumber() - 1;
                    errors.add(snippet.page() + ":" + line + ": " + diagnostic.getMessage(Locale.ROOT));
                }
            }
        }
        return errors;
    }

    private static JavaFileObject file(Snippet snippet) {
        return new SimpleJavaFileObject(URI.create("string:///" + snippet.fileName()), JavaFileObject.Kind.SOURCE) {
            @Override
            public String getCharContent(boolean ignoreEncodingErrors) {
                return snippet.source();
            }
        };
    }
}
