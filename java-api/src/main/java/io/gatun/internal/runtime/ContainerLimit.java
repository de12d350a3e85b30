package io.gatun.internal.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/**
 * The memory limit of this process's Linux control group. The JDK tells it only through {@code jdk.management}, which
 * is slow to start and which a trimmed runtime may lack.
 */
final class ContainerLimit {
    private ContainerLimit() {}

    /** Returns the lowest limit of the group and those above it, or {@link Long#MAX_VALUE} if there is none. */
    static long bytes(File root) {
        long lowest = Long.MAX_VALUE;
        for (String line : read(new File(root, "proc/self/cgroup")).split("\n", -1)) {
            String[] fields = line.split(":", 3);
            if (fields.length < 3) {
                continue;
            }
            if (fields[1].isEmpty()) {
                lowest = Math.min(lowest, lowest(new File(root, "sys/fs/cgroup"), fields[2], "memory.max", ""));
            } else if (List.of(fields[1].split(",", -1)).contains("memory")) {
                File mount = new File(root, "sys/fs/cgroup/memory");
                lowest = Math.min(lowest, lowest(mount, fields[2], "memory.limit_in_bytes", ""));
                // Only this shows the limit of a parent that the container cannot see.
                lowest = Math.min(lowest, lowest(mount, fields[2], "memory.stat", "hierarchical_memory_limit "));
            }
        }
        return lowest;
    }

    /** A container may see its own group at the top of the mount, and none of the folders on its path. */
    private static long lowest(File mount, String path, String name, String key) {
        long lowest = Long.MAX_VALUE;
        for (File group = new File(path); group != null; group = group.getParentFile()) {
            for (String line :
                    read(new File(new File(mount, group.getPath()), name)).split("\n", -1)) {
                String limit =
                        line.startsWith(key) ? line.substring(key.length()).strip() : "";
                // No limit is "max", or a number near the largest that the kernel has.
                if (!limit.isEmpty() && !limit.equals("max") && limit.length() < 19) {
                    lowest = Math.min(lowest, Long.parseLong(limit));
                }
            }
        }
        return lowest;
    }

    private static String read(File file) {
        try (InputStream in = new FileInputStream(file)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException absent) {
            return "";
        }
    }
}
