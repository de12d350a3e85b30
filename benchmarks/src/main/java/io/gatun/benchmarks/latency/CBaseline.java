package io.gatun.benchmarks.latency;

import io.gatun.Device;
import io.gatun.benchmarks.measure.Devices;
import io.gatun.benchmarks.measure.Processes;
import io.gatun.benchmarks.measure.Scratch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Runs the C program that launches the latency row's kernel with nothing but the driver. */
public record CBaseline(Path program, Device device) {
    /** In microseconds. */
    public record Percentiles(double p50, double p99, double p999) {
        static Percentiles parse(String line) {
            String[] cells = line.split("\t", -1);
            return new Percentiles(
                    Double.parseDouble(cells[1]), Double.parseDouble(cells[2]), Double.parseDouble(cells[3]));
        }
    }

    public record Launches(Percentiles empty, Percentiles normalize) {}

    public Optional<String> missing() {
        if (Devices.isBuiltIn(device)) {
            return Optional.of("it needs an OpenCL device");
        }
        return Files.isExecutable(program)
                ? Optional.empty()
                : Optional.of("there is no program " + program + "; build it, or name it with --c-baseline");
    }

    public Launches launches(int samples) {
        try (Scratch scratch = new Scratch()) {
            List<String> lines = Processes.output(command(scratch, "--samples", Integer.toString(samples)));
            return new Launches(Percentiles.parse(lines.get(1)), Percentiles.parse(lines.get(2)));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    List<String> command(Scratch scratch, String option, String value) throws IOException {
        PlannedLaunch launch = PlannedLaunch.ofNormalize(device, LatencyBenchmark.WIDTH);
        Path source = Files.writeString(scratch.file("normalize.cl"), launch.source());
        List<String> command = new ArrayList<>(List.of(
                program.toAbsolutePath().toString(),
                option + "=" + value,
                "--device=" + device.name(),
                "--source=" + source,
                "--kernel=" + launch.kernel(),
                "--options=" + launch.options(),
                "--global=" + launch.global(),
                "--local=" + launch.local()));
        command.addAll(launch.arguments());
        return command;
    }
}
