package io.gatun.internal.program;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gatun.internal.driver.Kernel;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * Program binaries on disk, shared between processes. A file holds its whole key and ends in a checksum, and appears by
 * an atomic rename, because a damaged binary can crash a driver. Anything wrong with a file or the folder is a miss.
 */
final class DiskCache {
    /** The signature is kept beside the binary, which does not carry it. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Entry(byte[] binary, List<Kernel.Parameter> parameters) {}

    static final long MAX_BYTES = 256L << 20;

    /** A new file format takes a new suffix. */
    private static final String SUFFIX = ".gatun1";

    private final @Nullable Path folder;
    private final long maxBytes;

    DiskCache(@Nullable Path folder, long maxBytes) {
        this.folder = folder;
        this.maxBytes = maxBytes;
    }

    static DiskCache fromProperties() {
        String named = System.getProperty("gatun.cache", "");
        if (!named.isEmpty()) {
            return new DiskCache(named.equals("off") ? null : Path.of(named), MAX_BYTES);
        }
        return new DiskCache(
                usualFolder(System.getProperty("os.name"), System.getenv(), System.getProperty("user.home")),
                MAX_BYTES);
    }

    static @Nullable Path usualFolder(String system, Map<String, String> environment, String home) {
        String variable = "XDG_CACHE_HOME";
        String underHome = system.startsWith("Mac") ? "Library/Caches" : ".cache";
        if (system.startsWith("Windows")) {
            variable = "LOCALAPPDATA";
            underHome = "AppData/Local";
        }
        String caches = environment.getOrDefault(variable, "");
        try {
            Path folder = caches.isEmpty() ? Path.of(home, underHome, "gatun") : Path.of(caches, "gatun");
            // A user with no home folder has "?" for one.
            return folder.isAbsolute() ? folder : null;
        } catch (InvalidPathException notInTheLocalesAlphabet) {
            return null;
        }
    }

    boolean isOn() {
        return folder != null;
    }

    @Nullable
    Entry read(String key) {
        if (folder == null) {
            return null;
        }
        byte[] keyBytes = key.getBytes(UTF_8);
        try (InputStream in =
                new FileInputStream(folder.resolve(fileName(keyBytes)).toFile())) {
            byte[] file = in.readNBytes((int) maxBytes);
            int length = file.length - Long.BYTES;
            if (length < 0 || ByteBuffer.wrap(file).getLong(length) != checksum(file, length) || !isPrivate(folder)) {
                return null;
            }
            DataInputStream data = new DataInputStream(new ByteArrayInputStream(file));
            if (!Arrays.equals(keyBytes, data.readNBytes(data.readInt()))) {
                return null;
            }
            List<Kernel.Parameter> parameters = new ArrayList<>();
            for (int left = data.readInt(); left > 0; left--) {
                parameters.add(new Kernel.Parameter(
                        data.readUTF(), data.readUTF(), Kernel.Space.of(data.readInt()), data.readBoolean()));
            }
            return new Entry(data.readNBytes(data.readInt()), parameters);
        } catch (IOException miss) {
            return null;
        }
    }

    void write(String key, Entry entry) {
        if (folder == null) {
            return;
        }
        try {
            if (hasPosixPermissions(folder)) {
                Files.createDirectories(
                        folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            } else {
                Files.createDirectories(folder);
            }
            if (!isPrivate(folder)) {
                return;
            }
            byte[] keyBytes = key.getBytes(UTF_8);
            Path partial = Files.createTempFile(folder, "partial", SUFFIX);
            try {
                Files.write(partial, encode(keyBytes, entry));
                Files.move(partial, folder.resolve(fileName(keyBytes)), StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(partial);
            }
            removeOldest(folder);
        } catch (IOException unwritable) {
            // The next process builds from source again.
        }
    }

    private static byte[] encode(byte[] key, Entry entry) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream data = new DataOutputStream(bytes);
        data.writeInt(key.length);
        data.write(key);
        data.writeInt(entry.parameters().size());
        for (Kernel.Parameter parameter : entry.parameters()) {
            data.writeUTF(parameter.name());
            data.writeUTF(parameter.type());
            data.writeInt(parameter.space().code);
            data.writeBoolean(parameter.written());
        }
        data.writeInt(entry.binary().length);
        data.write(entry.binary());
        data.writeLong(checksum(bytes.toByteArray(), bytes.size()));
        return bytes.toByteArray();
    }

    private void removeOldest(Path directory) throws IOException {
        record Stored(File file, long modified) {}
        File[] files = directory.toFile().listFiles((parent, name) -> name.endsWith(SUFFIX));
        List<Stored> newestFirst = Arrays.stream(files == null ? new File[0] : files)
                .map(file -> new Stored(file, file.lastModified()))
                .sorted(Comparator.comparingLong(Stored::modified).reversed())
                .toList();
        long total = 0;
        for (Stored stored : newestFirst) {
            total += stored.file().length();
            if (total > maxBytes) {
                Files.deleteIfExists(stored.file().toPath());
            }
        }
    }

    /**
     * A binary is code, so none is taken from a folder that other users can write. On Windows, the usual folder inherits
     * the protection of the user's profile.
     */
    private static boolean isPrivate(Path directory) throws IOException {
        return !hasPosixPermissions(directory)
                || !Files.getPosixFilePermissions(directory).contains(PosixFilePermission.OTHERS_WRITE);
    }

    private static boolean hasPosixPermissions(Path directory) {
        return directory.getFileSystem().supportedFileAttributeViews().contains("posix");
    }

    private static String fileName(byte[] key) {
        return Long.toHexString(checksum(key, key.length) << 32 | Integer.toUnsignedLong(Arrays.hashCode(key)))
                + SUFFIX;
    }

    private static long checksum(byte[] bytes, int length) {
        CRC32 crc = new CRC32();
        crc.update(bytes, 0, length);
        return crc.getValue();
    }
}
