package io.gatun.benchmarks.measure;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import jdk.jfr.Event;
import jdk.jfr.Name;
import jdk.jfr.Recording;
import jdk.jfr.StackTrace;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;

/** Times calls with the device's own events, which a profiling context reports to the Flight Recorder as it waits. */
public final class DeviceClock {
    private static final String CALL_END = "io.gatun.benchmarks.CallEnd";
    private static final List<String> COMMANDS = List.of("io.gatun.Launch", "io.gatun.Transfer");

    private DeviceClock() {}

    @Name(CALL_END)
    @StackTrace(false)
    static final class CallEnd extends Event {}

    /** Marks that a call has been waited for. */
    static void endCall() {
        new CallEnd().commit();
    }

    /** For each call in {@code body}, the milliseconds from its first command's start to its last command's end. */
    static double[] time(Runnable body) {
        List<Double> calls = new ArrayList<>();
        long start = Long.MAX_VALUE;
        long end = Long.MIN_VALUE;
        for (RecordedEvent event : record(body)) {
            String type = event.getEventType().getName();
            if (COMMANDS.contains(type)) {
                long began = event.getLong("deviceStart");
                start = Math.min(start, began);
                end = Math.max(end, began + event.getDuration("deviceTime").toNanos());
            } else if (type.equals(CALL_END)) {
                if (end < start) {
                    throw new IllegalStateException("the device reported no times for call " + calls.size());
                }
                calls.add((end - start) / 1e6);
                start = Long.MAX_VALUE;
                end = Long.MIN_VALUE;
            }
        }
        return calls.stream().mapToDouble(Double::doubleValue).toArray();
    }

    /** The milliseconds that each kernel and each kind of transfer takes in {@code body}. */
    public static Map<String, Double> totals(Runnable body) {
        return record(body).stream()
                .filter(event -> COMMANDS.contains(event.getEventType().getName()))
                .collect(Collectors.groupingBy(
                        event -> event.getString(event.hasField("kernel") ? "kernel" : "kind"),
                        Collectors.summingDouble(
                                event -> event.getDuration("deviceTime").toNanos() / 1e6)));
    }

    private static List<RecordedEvent> record(Runnable body) {
        try (Recording recording = new Recording();
                Scratch scratch = new Scratch()) {
            COMMANDS.forEach(recording::enable);
            recording.enable(CallEnd.class);
            recording.start();
            body.run();
            recording.stop();
            Path file = scratch.file("calls.jfr");
            recording.dump(file);
            return RecordingFile.readAllEvents(file).stream()
                    .sorted(Comparator.comparing(RecordedEvent::getEndTime))
                    .toList();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
