package io.gatun.benchmarks.peers;

import io.gatun.benchmarks.measure.Processes;
import io.gatun.benchmarks.measure.Scratch;
import io.gatun.benchmarks.measure.Threads;
import io.gatun.benchmarks.work.Row;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Predicate;

/** A Python script among the resources, which times its rows for one or more peers at once. */
public final class Script {
    public static final String PYTHON = System.getenv().getOrDefault("PYTHON", "python3");

    private final String file;
    private final List<Row> rows;
    private final boolean gpu;
    private final Map<List<Row>, List<String>> outputs = new HashMap<>();

    Script(String file, List<Row> rows, boolean gpu) {
        this.file = file;
        this.rows = rows;
        this.gpu = gpu;
    }

    Peer peer(String title, Predicate<Row> offered) {
        return new Peer() {
            @Override
            public String title() {
                return title;
            }

            @Override
            public boolean offers(Row row) {
                return offered.test(row);
            }

            @Override
            public Optional<String> missing() {
                try {
                    return after(title + "\tmissing\t", List.of())
                            .map(why -> why + "; PYTHON names another interpreter");
                } catch (UncheckedIOException | IllegalStateException failure) {
                    return Optional.of(String.valueOf(failure.getMessage()));
                }
            }

            @Override
            public OptionalDouble millis(Row row) {
                // A GPU's rows compile side by side. A CPU's speed drifts, so each of its rows is timed right after
                // Gatun's.
                return after(title + "\t" + row.label() + "\t", gpu ? rows : List.of(row)).stream()
                        .mapToDouble(Double::parseDouble)
                        .findFirst();
            }
        };
    }

    private Optional<String> after(String prefix, List<Row> timed) {
        return outputs.computeIfAbsent(timed, this::run).stream()
                .filter(line -> line.startsWith(prefix))
                .map(line -> line.substring(prefix.length()))
                .findFirst();
    }

    private List<String> run(List<Row> timed) {
        try (Scratch scratch = new Scratch()) {
            List<String> command = new ArrayList<>(
                    List.of(PYTHON, scratch.extract(Script.class, file).toString()));
            if (!gpu) {
                command.add(String.valueOf((timed.isEmpty() ? Threads.ALL : Threads.of(timed.getFirst())).count()));
            }
            timed.forEach(row -> command.add(
                    row.label() + "=" + row.work(gpu).inputs().getFirst().dimensions()));
            return Processes.output(command);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
