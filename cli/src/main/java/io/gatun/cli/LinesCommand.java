package io.gatun.cli;

import io.gatun.Context;
import io.gatun.onnx.Choices;
import io.gatun.onnx.ImageModel;
import io.gatun.onnx.Label;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import tools.jackson.jr.ob.JSON;

/** A command that writes a line of JSON for each photo. */
abstract class LinesCommand extends ModelCommand {
    @Option(names = "--out", paramLabel = "FILE.jsonl", description = "The file to write, in place of standard output.")
    @Nullable
    Path out;

    @Option(names = "--labels", paramLabel = "FILE", description = "The classes' names, one on each line, in UTF-8.")
    @Nullable
    Path labels;

    @Option(
            names = "--scores",
            paramLabel = "softmax|sigmoid",
            description = "How logits become scores, if the folder does not say.")
    Choices.@Nullable Scores scores;

    /** Takes a photo's line: names and values in turn. */
    interface Lines {
        void write(Path photo, Object... fields) throws IOException;
    }

    abstract void run(Context context, ImageModel loaded, List<Path> photos, Lines lines) throws IOException;

    @Override
    void check() {
        if (out != null) {
            BatchFile.requireWritable(spec, out, ".jsonl", List.of());
        }
    }

    @Override
    Choices state(Choices choices) throws IOException {
        Choices scored = scores == null ? choices : choices.scores(scores);
        try {
            return labels == null
                    ? scored
                    : scored.labels(Files.readString(labels)
                            .replace("\uFEFF", "")
                            .strip()
                            .lines()
                            .map(String::strip)
                            .toList());
        } catch (IOException e) {
            throw new IOException("cannot read " + labels + " as UTF-8 text: " + e, e);
        }
    }

    @Override
    final void run(Context context, ImageModel loaded, List<Path> photos) throws IOException {
        if (out == null) {
            run(context, loaded, photos, (photo, fields) -> {
                progress.clear();
                spec.commandLine().getOut().println(line(photo, fields));
            });
            return;
        }
        Path partial = out.resolveSibling("." + UUID.randomUUID() + ".jsonl.part");
        partial.toFile().deleteOnExit();
        try {
            try (Writer writer = Files.newBufferedWriter(partial)) {
                run(context, loaded, photos, (photo, fields) -> writer.write(line(photo, fields) + "\n"));
            }
            if (Files.size(partial) > 0) {
                Files.move(partial, out, StandardCopyOption.ATOMIC_MOVE);
            }
        } finally {
            Files.deleteIfExists(partial);
        }
    }

    static Map<String, Object> object(Object... fields) {
        Map<String, Object> object = new LinkedHashMap<>();
        for (int i = 0; i < fields.length; i += 2) {
            object.put((String) fields[i], fields[i + 1]);
        }
        return object;
    }

    static Map<String, Object> described(Label label) {
        return object("index", label.index(), "name", label.name(), "score", label.score());
    }

    private static String line(Path photo, Object... fields) {
        Map<String, Object> line = object("file", photo.toString());
        line.putAll(object(fields));
        return JSON.std.asString(line);
    }
}
