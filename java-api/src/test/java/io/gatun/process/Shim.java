package io.gatun.process;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/** Controls the preloaded OpenCL shim, which native/tests/shim.h describes. */
@SuppressWarnings("restricted")
final class Shim {
    private static final SymbolLookup LIBRARY = SymbolLookup.libraryLookup(System.getenv("LD_PRELOAD"), Arena.global());
    private static final Map<String, MethodHandle> HANDLES = new HashMap<>();

    private Shim() {}

    static List<String> functions() {
        return LongStream.iterate(0, index -> index + 1)
                .mapToObj(index -> text(call("shim_function", FunctionDescriptor.of(ADDRESS, JAVA_LONG), index)))
                .takeWhile(name -> !name.isEmpty())
                .toList();
    }

    static void failCall(String function, long n) {
        try (Arena arena = Arena.ofConfined()) {
            call("shim_fail_call", FunctionDescriptor.ofVoid(ADDRESS, JAVA_LONG), arena.allocateFrom(function), n);
        }
    }

    static void failCallsFrom(long n) {
        call("shim_fail_calls_from", FunctionDescriptor.ofVoid(JAVA_LONG), n);
    }

    static void failCommand(long n) {
        call("shim_fail_command", FunctionDescriptor.ofVoid(JAVA_LONG), n);
    }

    static void failNothing() {
        failCallsFrom(0);
        failCommand(0);
    }

    static String failedCall() {
        return text(call("shim_failed_call", FunctionDescriptor.of(ADDRESS)));
    }

    static String failedCommand() {
        return text(call("shim_failed_command", FunctionDescriptor.of(ADDRESS)));
    }

    static long liveReferences() {
        return (long) call("shim_live_references", FunctionDescriptor.of(JAVA_LONG));
    }

    static long builds() {
        return (long) call("shim_builds", FunctionDescriptor.of(JAVA_LONG));
    }

    static void limitGroups(long items) {
        call("shim_limit_groups", FunctionDescriptor.ofVoid(JAVA_LONG), items);
    }

    static void pretendDiscrete() {
        call("shim_pretend_discrete", FunctionDescriptor.ofVoid());
    }

    private static String text(Object address) {
        return ((MemorySegment) address).reinterpret(Long.MAX_VALUE).getString(0);
    }

    private static Object call(String name, FunctionDescriptor type, Object... arguments) {
        MethodHandle handle = HANDLES.computeIfAbsent(
                name,
                key -> Linker.nativeLinker().downcallHandle(LIBRARY.find(key).orElseThrow(), type));
        try {
            return handle.invokeWithArguments(arguments);
        } catch (Throwable failure) {
            throw new AssertionError(failure);
        }
    }
}
