package io.gatun.internal.plan;

import java.util.List;

/**
 * One variant of one kernel. Each distinct variant costs a build, so defines should not follow sizes.
 *
 * @param files the files under {@code kernels/} that are joined to make the program; empty for a user's kernel
 * @param source a user's OpenCL C; otherwise empty
 * @param options compiler options
 */
public record KernelSpec(List<String> files, String source, String name, String options) {
    /** Names a kernel in Gatun's own {@code files}, with defines such as {@code IN=f32}. */
    public static KernelSpec of(List<String> files, String name, List<String> defines) {
        StringBuilder options = new StringBuilder();
        for (String define : defines) {
            options.append(" -D").append(define);
        }
        return new KernelSpec(List.copyOf(files), "", name, options.toString());
    }

    public static KernelSpec ofUser(String source, String name) {
        return new KernelSpec(List.of(), source, name, " -cl-kernel-arg-info");
    }

    /** Tells variants apart without a record's own {@code equals}, which is slow to link. */
    public String key() {
        return files + name + '\0' + options + '\0' + source;
    }

    public boolean isUsers() {
        return files.isEmpty();
    }
}
