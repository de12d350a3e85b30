package io.gatun.benchmarks.latency;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.ValueLayout;

/** Prints the milliseconds from the start of {@code main} to the result of one C function: the least that FFM costs. */
public final class OneDowncall {
    private OneDowncall() {}

    public static void main(String[] arguments) throws Throwable {
        long start = System.nanoTime();
        Linker linker = Linker.nativeLinker();
        int result = (int) linker.downcallHandle(
                        linker.defaultLookup().find("abs").orElseThrow(),
                        FunctionDescriptor.of(ValueLayout.JAVA_INT, ValueLayout.JAVA_INT))
                .invokeExact(-1);
        long end = System.nanoTime();
        if (result != 1) {
            throw new IllegalStateException("abs(-1) gave " + result);
        }
        System.out.println((end - start) / 1e6);
    }
}
