package io.gatun.bindings.loader;

import java.io.File;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.ValueLayout;

/** The environment as native libraries read it, which Java has no way to change. */
public final class NativeEnvironment {
    private NativeEnvironment() {}

    /**
     * Sets a variable unless it has a value. It does nothing on Windows.
     *
     * @param name the variable
     * @param value its value
     */
    @SuppressWarnings("restricted")
    public static void setDefault(String name, String value) {
        if (File.separatorChar == '\\') {
            return;
        }
        Linker linker = Linker.nativeLinker();
        int status;
        try (Arena arena = Arena.ofConfined()) {
            status = (int) linker.downcallHandle(
                            linker.defaultLookup().find("setenv").orElseThrow(),
                            FunctionDescriptor.of(
                                    ValueLayout.JAVA_INT,
                                    ValueLayout.ADDRESS,
                                    ValueLayout.ADDRESS,
                                    ValueLayout.JAVA_INT))
                    .invokeExact(arena.allocateFrom(name), arena.allocateFrom(value), 0);
        } catch (Throwable failure) {
            throw new IllegalStateException("cannot set " + name, failure);
        }
        if (status != 0) {
            throw new IllegalStateException("cannot set " + name);
        }
    }
}
