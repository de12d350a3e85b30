package io.gatun.process;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import java.io.File;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;

/** Runs Gatun in two class loaders at once, has those unloaded, and runs it in a third. */
final class ClassLoadersProgram {
    private ClassLoadersProgram() {}

    public static void main(String[] arguments) throws Exception {
        List<WeakReference<ClassLoader>> loaders = new ArrayList<>();
        try (ExecutorService threads = Executors.newFixedThreadPool(2)) {
            Callable<WeakReference<ClassLoader>> task = ClassLoadersProgram::runInNewLoader;
            for (Future<WeakReference<ClassLoader>> result : threads.invokeAll(List.of(task, task))) {
                loaders.add(result.get());
            }
        }
        for (WeakReference<ClassLoader> loader : loaders) {
            for (int attempt = 0; attempt < 100 && loader.get() != null; attempt++) {
                System.gc();
                Thread.sleep(50);
            }
            assertNull(loader.get(), "Gatun keeps its class loader alive");
        }
        runInNewLoader();
        Throwers.throwEach();
        try (Stream<String> mappings = Files.lines(Path.of("/proc/self/maps"))) {
            long copies = mappings.filter(line -> line.endsWith("libgatun.so (deleted)"))
                    .map(line -> line.substring(line.indexOf('/')))
                    .distinct()
                    .count();
            assertEquals(3, copies, "copies of the library, loaded and already deleted");
        }
    }

    static URL[] classPath() throws IOException {
        List<URL> path = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            path.add(Path.of(entry).toUri().toURL());
        }
        return path.toArray(URL[]::new);
    }

    private static WeakReference<ClassLoader> runInNewLoader() throws Exception {
        try (URLClassLoader loader = new WatchingLoader(classPath())) {
            loader.loadClass(StartUpProgram.class.getName())
                    .getMethod("main", String[].class)
                    .invoke(null, (Object) new String[0]);
            return new WeakReference<>(loader);
        }
    }

    /** Prints the permissions of the folder that the library goes to, at the one moment when it exists. */
    private static final class WatchingLoader extends URLClassLoader {
        WatchingLoader(URL[] path) {
            super(path, ClassLoader.getPlatformClassLoader());
        }

        @Override
        public InputStream getResourceAsStream(String name) {
            InputStream resource = super.getResourceAsStream(name);
            return !name.endsWith("libgatun.so")
                    ? resource
                    : new FilterInputStream(resource) {
                        @Override
                        public int read(byte[] bytes, int offset, int length) throws IOException {
                            printPermissions();
                            return super.read(bytes, offset, length);
                        }
                    };
        }

        private static void printPermissions() throws IOException {
            try (Stream<Path> folders = Files.list(Path.of(System.getProperty("gatun.tmpdir")))) {
                for (Path folder : folders.toList()) {
                    try {
                        System.out.println(
                                "folder " + PosixFilePermissions.toString(Files.getPosixFilePermissions(folder)));
                    } catch (NoSuchFileException removed) {
                        // It was the other loader's.
                    }
                }
            }
        }
    }
}
