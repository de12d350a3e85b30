package io.gatun.internal.plan;

/**
 * One variant of one kernel.
 *
 * @param file the kernel's file under {@code kernels/}; empty for a user's kernel
 * @param source a user's OpenCL C; otherwise empty
 * @param options compiler options
 */
public record KernelSpec(String file, String source, String name, String options) {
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
