package io.gatun.cli;

import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** Runs the command that the first argument names. */
@Command(
        name = "./dev",
        subcommands = {
            PreprocessCommand.class,
            EmbedCommand.class,
            ClassifyCommand.class,
            DetectCommand.class,
            SegmentCommand.class,
            SimilarCommand.class
        })
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        // JSON is UTF-8 in any locale.
        System.exit(commandLine()
                .setOut(new PrintWriter(System.out, true, StandardCharsets.UTF_8))
                .execute(arguments));
    }

    static CommandLine commandLine() {
        return new CommandLine(new Main())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false);
    }
}
