package io.gatun.benchmarks.measure;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.gatun.benchmarks.work.Baseline;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.Locale;

/** The loops of {@code baselines.c}, shared among threads. */
final class HostLoops {
    static final int ALIGNMENT = 128;

    private static final SymbolLookup LIBRARY = load();
    private static final MethodHandle LOOP =
            Linker.nativeLinker().downcallHandle(FunctionDescriptor.ofVoid(ADDRESS, ADDRESS, JAVA_LONG));
    private static final MethodHandle QUESTION = Linker.nativeLinker().downcallHandle(FunctionDescriptor.of(JAVA_INT));

    private HostLoops() {}

    static boolean supports(Baseline baseline) {
        try {
            return baseline == Baseline.MEMCPY || (int) QUESTION.invokeExact(function("supported")) != 0;
        } catch (Throwable failure) {
            throw new IllegalStateException(failure);
        }
    }

    /** The segments are equally long; their addresses and size are multiples of {@link #ALIGNMENT}. */
    static Runnable bind(Baseline baseline, MemorySegment from, MemorySegment to) {
        MemorySegment function = function(baseline.name().toLowerCase(Locale.ROOT));
        return () -> Threads.ALL.split(from.byteSize() / ALIGNMENT, (first, end) -> {
            long at = first * ALIGNMENT;
            try {
                LOOP.invokeExact(function, to.asSlice(at), from.asSlice(at), (end - first) * ALIGNMENT);
            } catch (Throwable failure) {
                throw new IllegalStateException(failure);
            }
        });
    }

    /** Throws unless the loop copies, or reads, every word. */
    static void check(Baseline baseline, MemorySegment from, MemorySegment to) {
        to.fill((byte) 0);
        bind(baseline, from, to).run();
        if (baseline == Baseline.READ ? exclusiveOr(from) != exclusiveOr(to) : from.mismatch(to) >= 0) {
            throw new IllegalStateException("the " + baseline.label() + " loop gave a wrong result");
        }
    }

    private static long exclusiveOr(MemorySegment words) {
        long all = 0;
        for (long i = 0; i < words.byteSize() / Long.BYTES; i++) {
            all ^= words.getAtIndex(JAVA_LONG, i);
        }
        return all;
    }

    private static MemorySegment function(String name) {
        return LIBRARY.find("baseline_" + name).orElseThrow();
    }

    private static SymbolLookup load() {
        try (Scratch scratch = new Scratch()) {
            return SymbolLookup.libraryLookup(scratch.extract(HostLoops.class, "libbaselines.so"), Arena.global());
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
