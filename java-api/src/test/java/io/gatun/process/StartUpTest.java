package io.gatun.process;

import static io.gatun.process.ChildJvm.assertContains;
import static io.gatun.process.StartUpProgram.REFUSED;
import static io.gatun.process.StartUpProgram.WORKS;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.gatun.Device;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Broken installations, each of which must be named with its remedy. */
class StartUpTest {
    /** A folder that not even root can write to. */
    private static final String READ_ONLY = "/proc/sys";

    private static final String PLATFORMS =
            "linux-x86_64, linux-aarch64, linux-x86_64-musl, linux-aarch64-musl, windows-x86_64 and macos-aarch64";

    @TempDir
    Path folder;

    private ChildJvm jvm;

    @BeforeEach
    void prepare() throws IOException {
        jvm = new ChildJvm(folder);
    }

    @Test
    void noLoader() throws Exception {
        hideLibraries("libOpenCL.so.1");
        assertRefused("No OpenCL loader", "libOpenCL.so.1", "ocl-icd-libopencl1");
    }

    @Test
    void noPlatform() throws Exception {
        hideLibraries("libnvidia-opencl.so.1", "libamdocl64.so", "libintelocl.so", "libpocl.so.2");
        assertRefused("No OpenCL platform is installed", useEmptyVendors().toString(), "pocl-opencl-icd");
    }

    @Test
    void driverWithoutItsIcdFile() throws Exception {
        // Any library will do under the driver's name: with no .icd file, nothing calls it.
        Path libraries = hideLibraries();
        Files.copy(
                Path.of(System.getProperty("gatun.nativeBuild"), "libgatun_shim.so"),
                libraries.resolve("libnvidia-opencl.so.1"));
        assertRefused("libnvidia-opencl.so.1 is installed", "no .icd file in " + useEmptyVendors(), "Write the line");
    }

    @Test
    void icdFileWithoutItsDriver() throws Exception {
        Files.writeString(useEmptyVendors().resolve("gone.icd"), "libgone.so\n");
        assertRefused("libgone.so does not load", "Reinstall");
    }

    @Test
    void unsupportedOperatingSystem() throws Exception {
        jvm.property("os.name", "FreeBSD");
        assertRefused("for freebsd-", PLATFORMS);
    }

    @Test
    void unsupportedArchitecture() throws Exception {
        jvm.property("os.arch", "riscv64");
        assertRefused("for linux-riscv64", PLATFORMS);
    }

    @Test
    void readOnlyTemporaryFolderAndItsRemedy() throws Exception {
        String output = jvm.property("java.io.tmpdir", READ_ONLY).run(StartUpProgram.class, folder.toString());
        assertContains(output, REFUSED, READ_ONLY + " is read-only", "gatun.tmpdir", WORKS);
    }

    @Test
    void noexecTemporaryFolderAndItsRemedy() throws Exception {
        Path noexec = useNoexecFolder();
        String output = jvm.property("gatun.tmpdir", noexec).run(StartUpProgram.class, folder.toString());
        assertContains(output, REFUSED, noexec + " is mounted noexec", "gatun.tmpdir", WORKS);
    }

    @Test
    void unwritableHome() throws Exception {
        jvm.without("POCL_CACHE_DIR", "XDG_CACHE_HOME").environment("HOME", READ_ONLY);
        assertRefusedByPoclAlone("unwritable HOME", READ_ONLY + "/.cache/pocl", "Set POCL_CACHE_DIR");
    }

    @Test
    void poclCacheThatExistsButIsReadOnly() throws Exception {
        jvm.environment("POCL_CACHE_DIR", READ_ONLY);
        assertRefusedByPoclAlone("cannot write its cache, " + READ_ONLY, "Set POCL_CACHE_DIR");
    }

    @Test
    void noexecPoclCache() throws Exception {
        Path noexec = useNoexecFolder();
        jvm.environment("POCL_CACHE_DIR", noexec);
        assertRefusedByPoclAlone(noexec + ", which is mounted noexec", "Set POCL_CACHE_DIR");
    }

    @Test
    void noLinker() throws Exception {
        jvm.environment("PATH", folder);
        assertRefusedByPoclAlone("ld, which is not on the PATH", "binutils");
    }

    @Test
    void classLoadersHaveTheirOwnPrivateCopiesAndLeaveNothing() throws Exception {
        Path temporary = Files.createDirectory(folder.resolve("temporary"));
        // The most careless umask must not open the folder.
        jvm.through("sh", "-c", "umask 0 && exec \"$@\"", "sh").property("gatun.tmpdir", temporary);
        String output = jvm.run(ClassLoadersProgram.class);
        assertEquals(3, output.lines().filter(WORKS::equals).count(), output);
        assertEquals(
                List.of("folder rwx------"),
                output.lines()
                        .filter(line -> line.startsWith("folder"))
                        .distinct()
                        .toList());
        try (Stream<Path> left = Files.list(temporary)) {
            assertEquals(List.of(), left.toList());
        }
    }

    private void assertRefused(String... message) throws Exception {
        String output = jvm.run(StartUpProgram.class);
        assertContains(output, REFUSED);
        assertContains(output, message);
    }

    /** Other drivers need none of this, and a broken PoCL beside them must not be in their way. */
    private void assertRefusedByPoclAlone(String... message) throws Exception {
        jvm.property("gatun.device", "opencl");
        if (Device.all().stream().allMatch(device -> device.platform().equals("Portable Computing Language"))) {
            assertRefused(message);
        } else {
            assertContains(jvm.run(StartUpProgram.class), WORKS);
        }
    }

    /** The dynamic linker stops at the first file of a name, even one that it cannot load. */
    private Path hideLibraries(String... names) throws IOException {
        Path libraries = Files.createDirectory(folder.resolve("libraries"));
        for (String name : names) {
            Files.createFile(libraries.resolve(name));
        }
        String others = System.getenv("LD_LIBRARY_PATH");
        jvm.environment("LD_LIBRARY_PATH", libraries + (others == null ? "" : ":" + others));
        return libraries;
    }

    private Path useEmptyVendors() throws IOException {
        Path vendors = Files.createDirectory(folder.resolve("vendors"));
        jvm.without("OCL_ICD_FILENAMES").environment("OCL_ICD_VENDORS", vendors + "/");
        return vendors;
    }

    private Path useNoexecFolder() throws IOException {
        // Containers forbid new mounts but have a noexec /dev/shm; most other systems allow them or have /run/lock.
        Optional<Path> existing = writableNoexecMount();
        Path noexec = existing.orElse(Files.createDirectory(folder.resolve("noexec")));
        if (existing.isEmpty()) {
            String mountAndRun = "mount -t tmpfs -o noexec none \"$0\" && exec \"$@\"";
            jvm.through("unshare", "--map-root-user", "--mount", "sh", "-c", mountAndRun, noexec.toString());
        }
        return noexec;
    }

    private static Optional<Path> writableNoexecMount() throws IOException {
        return Files.readAllLines(Path.of("/proc/self/mounts")).stream()
                .map(line -> line.split(" ", -1))
                .filter(fields -> List.of("/dev/shm", "/run/lock", "/tmp").contains(fields[1]))
                .filter(fields -> fields[3].contains("noexec"))
                .map(fields -> Path.of(fields[1]))
                .filter(Files::isWritable)
                .findFirst();
    }
}
