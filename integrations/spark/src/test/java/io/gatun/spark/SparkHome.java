package io.gatun.spark;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** The folder that local-cluster mode starts executors from, made of the test's class path. */
final class SparkHome {
    private static final Pattern APPLICATION = Pattern.compile("gatun.*");

    private final Path folder = Path.of(System.getenv("SPARK_HOME"));
    private final List<String> applicationJars = new ArrayList<>();

    SparkHome() throws IOException {
        FileUtils.deleteDirectory(folder.toFile());
        Path jars = Files.createDirectories(folder.resolve("jars"));
        Files.createFile(folder.resolve("RELEASE"));
        for (String name : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            Path entry = Path.of(name);
            if (name.isEmpty()) {
                continue;
            }
            if (Files.isDirectory(entry)) {
                applicationJars.add(pack(entry));
            } else if (APPLICATION.matcher(entry.getFileName().toString()).matches()) {
                applicationJars.add(name);
            } else {
                Files.createSymbolicLink(jars.resolve(entry.getFileName()), entry);
            }
        }
    }

    /** Gatun reaches the executors as an application's jars do, under Spark's class loader for them. */
    String applicationJars() {
        return String.join(",", applicationJars);
    }

    /** Writes a discovery script that reports one GPU, which no machine has. */
    String discoveryScript(String address) throws IOException {
        Path script = folder.resolve("discover-gpus");
        Files.writeString(script, "#!/bin/sh\necho '{\"name\": \"gpu\", \"addresses\": [\"" + address + "\"]}'\n");
        script.toFile().setExecutable(true);
        return script.toString();
    }

    List<String> executorLogs() throws IOException {
        List<String> logs = new ArrayList<>();
        try (Stream<Path> files = Files.walk(folder.resolve("work"))) {
            for (Path log : files.filter(file -> file.endsWith("stderr")).toList()) {
                logs.add(Files.readString(log));
            }
        }
        return logs;
    }

    String pack(Path classes) {
        String jar =
                folder.resolve("classes-" + applicationJars.size() + ".jar").toString();
        ToolProvider tool = ToolProvider.findFirst("jar").orElseThrow();
        assertEquals(0, tool.run(System.out, System.err, "-cf", jar, "-C", classes.toString(), "."));
        return jar;
    }
}
