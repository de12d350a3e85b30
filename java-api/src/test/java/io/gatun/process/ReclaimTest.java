package io.gatun.process;

import static io.gatun.process.ChildJvm.assertContains;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.gatun.Access;
import io.gatun.Context;
import io.gatun.DType;
import io.gatun.Tensor;
import io.gatun.ops.Ops;
import java.io.File;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What programs that close, or forget, their tensors and contexts pay with default settings. */
class ReclaimTest {
    private static final int MIB = 1 << 20;

    @TempDir
    Path folder;

    @Test
    void aProgramThatClosesIsNeverPaused() throws Exception {
        assertEquals("", jvm("builtin").options("-Xmn64m").run(Closing.class));
    }

    @Test
    void aProgramThatForgetsIsToldOnceWithAShape() throws Exception {
        String output = jvm("builtin").run(Forgetting.class);
        assertContains(output, "WARNING", "U8[1000, 10000]", "TensorScope");
        assertEquals(
                1, output.lines().filter(line -> line.contains("never closed")).count(), output);
    }

    @ParameterizedTest
    @ValueSource(strings = {"builtin", "opencl"})
    void droppedContextsAreReclaimedButNotUnderASegment(String device) throws Exception {
        assertContains(jvm(device).run(Dropping.class), "A Context was never closed");
    }

    @ParameterizedTest
    @ValueSource(strings = {"builtin", "opencl"})
    void classLoadersThatCloseTheirContextsLeaveNoThread(String device) throws Exception {
        assertEquals("", jvm(device).property("gatun.threads", 7).run(Loaders.class));
    }

    private ChildJvm jvm(String device) throws IOException {
        return new ChildJvm(folder).options("-XX:+UseG1GC").property("gatun.device", device);
    }

    static final class Closing {
        public static void main(String[] arguments) {
            for (int job = 0; job < 3; job++) {
                holdThenClose(64, 3 * 640 * 640 * 4);
                holdThenClose(2, 400 * MIB);
            }
            assertEquals(0, collections("G1 Young Generation"));
            // Only a collection tells these from forgotten ones, and a young one is enough.
            holdThenClose(100, 10 * MIB);
            assertEquals(0, collections("G1 Old Generation"));
        }

        private static void holdThenClose(int count, long bytes) {
            try (Context context = Context.open()) {
                Stream.generate(() -> context.allocate(DType.U8, bytes))
                        .limit(count)
                        .toList()
                        .forEach(Tensor::close);
            }
        }

        private static long collections(String collector) {
            return ManagementFactory.getGarbageCollectorMXBeans().stream()
                    .filter(bean -> bean.getName().equals(collector))
                    .mapToLong(GarbageCollectorMXBean::getCollectionCount)
                    .findFirst()
                    .orElseThrow();
        }
    }

    static final class Forgetting {
        public static void main(String[] arguments) {
            try (Context context = Context.open()) {
                for (int i = 0; i < 200; i++) {
                    Tensor forgotten = context.allocate(DType.U8, 1000, 10_000);
                    if (i < 100) {
                        forgotten.mapShared(Access.READ);
                    }
                    assertTrue(context.memory().liveBytes() < 700 * MIB, context.memory()::toString);
                }
            }
        }
    }

    static final class Dropping {
        public static void main(String[] arguments) throws Exception {
            MemorySegment kept =
                    Context.open().tensor(new byte[] {7}, 1).map(Access.READ).segment();
            long atStart = SoakProgram.statusBytes("VmRSS");
            for (int i = 0; i < 100; i++) {
                Context context = Context.open();
                context.allocate(DType.U8, 8 * MIB).close();
                context.finish();
            }
            long growth = SoakProgram.statusBytes("VmHWM") - atStart;
            assertTrue(growth < 400 * MIB, growth + " bytes");
            System.gc();
            Thread.sleep(100);
            assertEquals(7, kept.get(JAVA_BYTE, 0));
            assertTrue(threadsOfGatun().contains("gatun-reaper"));
            kept = null;
            // The last context takes the thread with it. The child's own time limit ends a run in which it stays.
            while (!threadsOfGatun().isEmpty()) {
                System.gc();
                Thread.sleep(20);
            }
        }
    }

    static final class Loaders {
        public static void main(String[] arguments) throws Exception {
            List<WeakReference<ClassLoader>> loaders = new ArrayList<>();
            for (int i = 0; i < 5; i++) {
                try (URLClassLoader loader =
                        new URLClassLoader(ClassLoadersProgram.classPath(), ClassLoader.getPlatformClassLoader())) {
                    ((Runnable) loader.loadClass(Job.class.getName())
                                    .getConstructor()
                                    .newInstance())
                            .run();
                    loaders.add(new WeakReference<>(loader));
                }
            }
            // Nothing here collects, so the threads end by being told to.
            while (!threadsOfGatun().isEmpty()) {
                Thread.sleep(5);
            }
            for (int attempt = 0; attempt < 100 && loaders.getFirst().get() != null; attempt++) {
                System.gc();
                Thread.sleep(20);
            }
            assertNull(loaders.getFirst().get());
        }
    }

    /** Starts each kind of thread. */
    public static final class Job implements Runnable {
        @Override
        public void run() {
            try (Context context = Context.open();
                    Tensor x = context.allocate(DType.U8, 20 * MIB)) {
                Ops.copy(x).close();
                context.whenDone().join();
                assertTrue(threadsOfGatun().contains("gatun-reaper"));
            }
        }
    }

    /** Asks the system, which also knows the threads that Java did not start. */
    static List<String> threadsOfGatun() {
        List<String> names = new ArrayList<>();
        for (File task : new File("/proc/self/task").listFiles()) {
            try {
                names.add(Files.readString(task.toPath().resolve("comm")).strip());
            } catch (IOException ended) {
                // It is no longer a thread.
            }
        }
        names.removeIf(name -> !name.startsWith("gatun"));
        return names;
    }
}
