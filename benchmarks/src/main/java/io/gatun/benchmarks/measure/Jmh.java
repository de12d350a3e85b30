package io.gatun.benchmarks.measure;

import java.lang.module.ModuleFinder;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs one JMH benchmark method, quietly. */
public final class Jmh {
    private static final String VECTOR_MODULE = "jdk.incubator.vector";

    public static final String VECTOR_API = "--add-modules=" + VECTOR_MODULE;

    /** JMH uses {@code Unsafe}, which newer JVMs warn of in every fork. */
    public static final List<String> QUIET =
            Runtime.version().feature() >= 23 ? List.of("--sun-misc-unsafe-memory-access=allow") : List.of();

    private Jmh() {}

    /** Options for a run in this process; {@link #forked} moves it to one of its own. */
    public static ChainedOptionsBuilder options(Class<?> type, String method, long warmUpMillis, long millis) {
        // JMH's lock is one file for all users of a machine.
        System.setProperty("jmh.ignoreLock", "true");
        return new OptionsBuilder()
                .include(type.getName() + "." + method + "$")
                .forks(0)
                .warmupIterations(warmUpMillis > 0 ? 1 : 0)
                .warmupTime(TimeValue.milliseconds(warmUpMillis))
                .measurementIterations(1)
                .measurementTime(TimeValue.milliseconds(millis))
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT);
    }

    /** The fork inherits this JVM's options. */
    public static ChainedOptionsBuilder forked(ChainedOptionsBuilder options, String... jvmOptions) {
        return options.forks(1)
                .jvmArgsAppend(
                        Stream.concat(QUIET.stream(), Stream.of(jvmOptions)).toArray(String[]::new));
    }

    /** Why a fork could not use the Vector API, if it could not. */
    public static Optional<String> missingVectorApi() {
        return ModuleFinder.ofSystem().find(VECTOR_MODULE).isPresent()
                ? Optional.empty()
                : Optional.of("this Java has no module " + VECTOR_MODULE);
    }

    public static RunResult run(ChainedOptionsBuilder options) {
        try {
            return new Runner(options.build()).runSingle();
        } catch (RunnerException failure) {
            Throwable cause = failure.getCause() == null ? failure : failure.getCause();
            Throwable thrown = cause.getSuppressed().length > 0 ? cause.getSuppressed()[0] : cause;
            throw new IllegalStateException(Objects.toString(thrown.getMessage(), thrown.toString()), thrown);
        }
    }

    public static double median(ChainedOptionsBuilder options) {
        return run(options).getPrimaryResult().getStatistics().getPercentile(50);
    }
}
