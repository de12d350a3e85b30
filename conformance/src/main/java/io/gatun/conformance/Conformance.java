package io.gatun.conformance;

import io.gatun.Context;
import io.gatun.DType;
import io.gatun.GatunException;
import io.gatun.Npy;
import io.gatun.Tensor;
import io.gatun.imageio.PictureDecoder;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Runs a folder of conformance cases through the public API. A case that cannot be run is a failure. */
public final class Conformance {
    static final String WITHOUT_F64 = "--without-f64";

    private Conformance() {}

    public static void main(String[] arguments) {
        if (arguments.length == 0 || arguments[0].startsWith("-")) {
            System.err.println("Usage: ./dev conformance DIR [OP...] [--without-f64], where DIR holds cases.tsv");
            System.exit(2);
        }
        try {
            boolean passed = run(Path.of(arguments[0]), List.of(arguments).subList(1, arguments.length), System.out);
            System.exit(passed ? 0 : 1);
        } catch (IOException | GatunException | IllegalArgumentException e) {
            System.err.println(e.getMessage());
            System.exit(2);
        }
    }

    /**
     * Runs the cases of the operators that {@code arguments} name, or all if they name none, and returns whether every one
     * passed. With {@link #WITHOUT_F64} among them, it skips the cases with an F64 result.
     */
    static boolean run(Path folder, List<String> arguments, PrintStream out) throws IOException {
        List<String> ops = new ArrayList<>(arguments);
        boolean withoutF64 = ops.remove(WITHOUT_F64);
        List<Case> cases = select(folder.resolve("cases.tsv"), ops);
        int failed = 0;
        int skipped = 0;
        try (Context context = Context.open()) {
            out.println(
                    "Running " + cases.size() + " cases on " + context.device().name());
            for (Case test : cases) {
                if (withoutF64 && expectsF64(context, folder, test)) {
                    skipped++;
                    continue;
                }
                Optional<String> failure = failure(context, folder, test);
                if (failure.isPresent()) {
                    out.println("FAILED " + test.name() + " (line " + test.line() + "): " + failure.get());
                    failed++;
                }
            }
        }
        out.println((cases.size() - failed - skipped) + " passed, " + failed + " failed"
                + (withoutF64 ? ", " + skipped + " skipped" : ""));
        return failed == 0 && skipped < cases.size();
    }

    private static List<Case> select(Path file, List<String> ops) throws IOException {
        List<Case> cases = Case.readAll(file);
        Set<String> present = cases.stream().map(Case::op).collect(Collectors.toCollection(TreeSet::new));
        if (cases.isEmpty()) {
            throw new IOException(file + " has no cases");
        }
        for (String op : ops) {
            if (!present.contains(op)) {
                throw new IOException(file + " has no case of '" + op + "'; its operators are " + present);
            }
        }
        return cases.stream()
                .filter(test -> ops.isEmpty() || ops.contains(test.op()))
                .toList();
    }

    private static boolean expectsF64(Context context, Path folder, Case test) throws IOException {
        try (Tensor expected = Npy.read(context, folder.resolve(test.expected()))) {
            return expected.dtype() == DType.F64;
        }
    }

    private static Tensor decode(Context context, Path file, String op, Params params) throws IOException {
        PictureDecoder decoder = new PictureDecoder();
        if (op.equals("decode_over")) {
            int[] colour = params.integers("background");
            return decoder.blendOver(colour[0], colour[1], colour[2]).read(context, file);
        }
        if (!op.equals("decode_incomplete")) {
            return decoder.read(context, file);
        }
        try (Tensor _ = decoder.read(context, file)) {
            throw new IllegalStateException("the file lacks pixels, and was read by default");
        } catch (IOException refused) {
            if (decoder.allowIncomplete().decode(file).incomplete().isEmpty()) {
                throw new IllegalStateException("the decoder does not say that the file lacks pixels", refused);
            }
            return decoder.allowIncomplete().read(context, file);
        }
    }

    private static Optional<String> failure(Context context, Path folder, Case test) {
        List<Tensor> inputs = new ArrayList<>();
        try {
            Tolerance tolerance = Tolerance.parse(test.tolerance());
            List<Path> files = new ArrayList<>(test.inputFiles(folder));
            Operators.Operator operator = test.op().equals(ConfigOperator.NAME)
                    ? ConfigOperator.of(files.removeFirst())
                    : Operators.named(test.op());
            Params params = new Params(test.params());
            for (Path file : files) {
                inputs.add(
                        test.op().startsWith("decode")
                                ? decode(context, file, test.op(), params)
                                : Npy.read(context, file));
            }
            try (Tensor expected = Npy.read(context, folder.resolve(test.expected()));
                    Tensor actual = operator.apply(inputs, params)) {
                params.requireAllTaken();
                return tolerance.mismatch(actual, expected);
            }
        } catch (IOException | RuntimeException e) {
            boolean refused = test.op().equals("decode_or_refuse")
                    && e instanceof IOException
                    && String.valueOf(e.getMessage()).endsWith(" is not supported");
            return refused ? Optional.empty() : Optional.of("cannot be run: " + e);
        } finally {
            inputs.forEach(Tensor::close);
        }
    }
}
