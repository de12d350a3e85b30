package io.gatun.cli;

import java.io.Console;
import java.io.PrintWriter;
import java.util.concurrent.TimeUnit;

/** Counts photos: in a bar that is redrawn on a terminal, and in a line every few seconds in a log. */
final class Progress {
    private static final int BAR = 30;

    private final PrintWriter err;
    private final int total;
    private final boolean terminal;
    private final long started = System.nanoTime();
    private long nextLine = started;
    private int done;

    @SuppressWarnings("SystemConsoleNull") // Null without a terminal on JDK 25, but not on 22.
    Progress(PrintWriter err, int total) {
        this.err = err;
        this.total = total;
        Console console = System.console();
        terminal = console != null && console.isTerminal();
    }

    void advance() {
        long now = System.nanoTime();
        if (++done == total || now - nextLine >= 0) {
            nextLine = now + TimeUnit.MILLISECONDS.toNanos(terminal ? 100 : 5000);
            int filled = (int) ((long) BAR * done / total);
            print(
                    (terminal ? "[" + "#".repeat(filled) + "-".repeat(BAR - filled) + "] " : "")
                            + "%d/%d photos, %.1f a second".formatted(done, total, done * 1e9 / (now - started)),
                    done == total || !terminal);
        }
    }

    /** Takes the bar off the terminal, so that other text can go there. */
    void clear() {
        print("", false);
    }

    void report(String message) {
        print(message, true);
    }

    private void print(String text, boolean keep) {
        err.print((terminal ? "\r\033[K" : "") + text + (keep ? "\n" : ""));
        err.flush();
    }
}
