package io.gatun.examples.docs;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A block of Java in a Markdown page: a whole file, or else methods or statements, which may start with imports.
 *
 * @param firstLine the page's line that holds the block's first
 * @param given declarations from a comment {@code <!-- given: int a; int b -->} above the block
 */
record Snippet(String page, int firstLine, String given, String code) {
    private static final Pattern FENCE = Pattern.compile("(?m)^[ >]*```java\\b.*\\R((?s:.*?))^[ >]*```");
    private static final Pattern GIVEN = Pattern.compile("<!-- given:(.*)-->\\s*\\z");
    private static final Pattern WHOLE_FILE =
            Pattern.compile("(?m)^((public|final|open) )*(class|interface|enum) |^public record |^package ");
    private static final Pattern METHOD =
            Pattern.compile("(?m)^(?!else |new )\\w[\\w.<>\\[\\], ]* \\w+\\([^;={]*\\)[\\w., \\n]*\\{");
    private static final Pattern IMPORTS = Pattern.compile("(\\s*(import [^;]*;|//.*))*(?<=;)|");
    private static final Pattern PUBLIC_TYPE = Pattern.compile("(?m)^public (?:final )?\\w+ (\\w+)");
    private static final Pattern SPARK = Pattern.compile("\\.spark\\.");
    private static final String USUAL_IMPORTS = """
            import ai.onnxruntime.*; import io.gatun.*; import io.gatun.imageio.*; import io.gatun.ops.*; \
            import io.gatun.huggingface.*; import io.gatun.onnx.*; import java.awt.image.BufferedImage; import java.lang.foreign.*; import java.nio.*; \
            import java.nio.file.*; import java.util.*; import java.util.concurrent.*;\
            """;
    private static final String AMBIENT =
            "Context context; Tensor x, y, out, scale, tokens, mask, picture; List<Tensor> pictures; Path path;";

    static List<Snippet> of(String page, String markdown) {
        List<Snippet> snippets = new ArrayList<>();
        for (Matcher fence = FENCE.matcher(markdown); fence.find(); ) {
            String before = markdown.substring(0, fence.start());
            Matcher given = GIVEN.matcher(before);
            int firstLine = (int) before.lines().count() + 2;
            snippets.add(new Snippet(page, firstLine, given.find() ? given.group(1) + ";" : "", fence.group(1)));
        }
        return snippets;
    }

    boolean needsSpark() {
        return SPARK.matcher(given + code).find();
    }

    /** Returns a compilation unit whose lines are the block's lines. A whole file gets no help. */
    String source() {
        if (WHOLE_FILE.matcher(code).find()) {
            return code;
        }
        Matcher imports = IMPORTS.matcher(code);
        int end = imports.lookingAt() ? imports.end() : 0;
        String body = code.substring(end);
        String members = METHOD.matcher(body).find() ? body : "void run() throws Throwable { " + body + "}";
        return USUAL_IMPORTS + code.substring(0, end) + " class Ambient { " + AMBIENT + " }"
                + " class Statements extends Ambient { " + given + members + "}";
    }

    String fileName() {
        Matcher type = PUBLIC_TYPE.matcher(code);
        return (type.find() ? type.group(1) : "Statements") + ".java";
    }

    @Override
    public String toString() {
        return page + ":" + firstLine;
    }
}
