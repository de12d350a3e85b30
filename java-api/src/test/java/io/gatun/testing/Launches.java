package io.gatun.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;

/** Sees what contexts that were opened with {@code gatun.profile} give their devices to do. */
public final class Launches {
    private Launches() {}

    public static List<RecordedEvent> record(Runnable work) throws IOException {
        Path file = Files.createTempFile("gatun", ".jfr");
        try (Recording recording = new Recording()) {
            recording.enable("io.gatun.Launch");
            recording.enable("io.gatun.Transfer");
            recording.start();
            work.run();
            recording.dump(file);
            return RecordingFile.readAllEvents(file);
        } finally {
            Files.delete(file);
        }
    }

    public static List<String> values(List<RecordedEvent> events, String field) {
        return events.stream()
                .filter(event -> event.hasField(field))
                .map(event -> event.getString(field))
                .toList();
    }
}
