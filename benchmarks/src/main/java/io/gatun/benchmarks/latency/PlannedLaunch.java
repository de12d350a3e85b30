package io.gatun.benchmarks.latency;

import io.gatun.DType;
import io.gatun.Device;
import io.gatun.internal.driver.DeviceInfo;
import io.gatun.internal.driver.DeviceList;
import io.gatun.internal.op.reduce.AxisList;
import io.gatun.internal.op.reduce.NormalizePlanner;
import io.gatun.internal.plan.Argument;
import io.gatun.internal.plan.Launch;
import io.gatun.internal.plan.Layout;
import io.gatun.internal.plan.Plan;
import io.gatun.internal.plan.Range;
import io.gatun.internal.program.KernelBuilder;
import io.gatun.internal.program.Sources;
import io.gatun.internal.runtime.Settings;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The launch behind a small {@code normalizeInto}, spelled out so that C can repeat it. It uses the library's
 * internals, so it works on the class path only.
 */
public record PlannedLaunch(
        String source, String kernel, String options, String global, String local, List<String> arguments) {

    /** Normalises one row of {@code width} floats. */
    public static PlannedLaunch ofNormalize(Device device, int width) {
        Layout row = Layout.dense(DType.F32, 1, width);
        Plan.Builder plan = new Plan.Builder();
        DeviceInfo info = DeviceList.ofOpenCl().require().stream()
                .filter(listed ->
                        listed.name().equals(device.name()) && listed.platform().equals(device.platform()))
                .findFirst()
                .orElseThrow();
        new NormalizePlanner(AxisList.of(-1), 0, 0)
                .plan(
                        List.of(row),
                        row,
                        Settings.of(info, Settings.defaultThreads()).limits(),
                        plan);
        List<Launch> steps = plan.build().steps();
        if (steps.size() != 1) {
            throw new IllegalStateException("a small normalise takes the steps " + steps + "; expected one launch");
        }
        Launch launch = steps.getFirst();
        Range range = launch.range();
        return new PlannedLaunch(
                Sources.of(launch.kernel()),
                launch.kernel().name(),
                KernelBuilder.options(launch.kernel(), info),
                grid(range, range.x(), range.y(), range.z()),
                grid(range, range.groupX(), range.groupY(), range.groupZ()),
                launch.arguments().stream()
                        .flatMap(argument -> spelled(argument, row.spanBytes()))
                        .toList());
    }

    private static Stream<String> spelled(Argument argument, long operandBytes) {
        return switch (argument) {
            case Argument.Operand _ -> Stream.of("buffer:" + operandBytes, "long:0");
            case Argument.Direct _ -> Stream.of("buffer:" + operandBytes);
            case Argument.Local local -> Stream.of("local:" + local.bytes());
            case Argument.Value value -> Stream.of("bytes:" + HexFormat.of().formatHex(value.bytes()));
            default -> throw new IllegalStateException("C cannot repeat a launch with the argument " + argument);
        };
    }

    private static String grid(Range range, long... sizes) {
        return Arrays.stream(sizes)
                .limit(range.dimensions())
                .mapToObj(Long::toString)
                .collect(Collectors.joining(","));
    }
}
