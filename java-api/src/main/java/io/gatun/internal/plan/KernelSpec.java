package io.gatun.internal.plan;

import java.util.List;

/**
 * One variant of one kernel. Each distinct variant costs a build, so defines should not follow sizes.
 *
 * @param file the kernel's file under {@code kernels/}; empty for a user's kernel
 * @param source a user's OpenCL C; otherwise empty
 * @param options compiler options
 */
public record KernelSpec(String file, String source, String name, String options) {
    /** Names a kernel in Gatun's own {@code file}, with defines such as {@code IN=f32}. */
    public static KernelSpec of(String file, String name, List<String> defines) {
        StringBuilder options = new StringBuilder();
        for (String define : defines) {
            options.append(" -D").append(define);
        }
        return new KernelSpec(file, "", name, options.toString());
    }

    public static KernelSpec ofUser(String source, String name) {
        return new KernelSpec("", source, name, " -cl-kernel-arg-info");
    }

    /** Tells variants apart without a record's own {@code equals}, which is slow to link. */
    public String key() {
        return file + '\0' + name + '\0' + options + '\0' + source;
    }

    public boolean isUsers() {
        return file.isEmpty();
    }
}
