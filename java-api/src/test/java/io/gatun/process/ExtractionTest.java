package io.gatun.process;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.gatun.Context;
import io.gatun.ops.Ops;
import java.io.IOException;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The native library's copies, on any system. */
class ExtractionTest {
    /** Windows' usual code page has the letters of the first and not of the second, and its command line neither. */
    private static final List<String> NAMES = List.of("Zoë's files", "Дмитрий 数据");

    @TempDir
    Path folder;

    @Test
    void twoClassLoadersLoadFromAnyFolderAndLitterDoesNotGrow() throws Exception {
        Path first = Files.createDirectory(folder.resolve(NAMES.getFirst()));
        Files.createDirectory(folder.resolve(NAMES.getLast()));
        Files.createFile(first.resolve("gatun-notes.dll"));
        for (int start = 0; start < 2; start++) {
            new ChildJvm(folder).property("gatun.device", "builtin").run(Program.class);
            assertEquals(OS.WINDOWS.isCurrentOs() ? 2 : 1, count(first), "the user's file, and on Windows one copy");
        }
    }

    private static long count(Path parent) throws IOException {
        try (Stream<Path> files = Files.list(parent)) {
            return files.count();
        }
    }

    public static final class Program {
        public static void main(String[] arguments) throws Exception {
            for (String name : NAMES) {
                System.setProperty("gatun.tmpdir", name);
                try (URLClassLoader loader =
                        new URLClassLoader(ClassLoadersProgram.classPath(), ClassLoader.getPlatformClassLoader())) {
                    loader.loadClass(Program.class.getName()).getMethod("work").invoke(null);
                }
            }
        }

        public static void work() {
            try (Context context = Context.open()) {
                assertArrayEquals(
                        new float[] {5},
                        Ops.hypot(context.tensor(new float[] {3}), context.tensor(new float[] {4}))
                                .toFloatArray());
            }
        }
    }
}
