package io.gatun.internal.heif;

import io.gatun.bindings.heif.libheif_have_decoder_for_format;
import io.gatun.bindings.heif.libheif_init;
import io.gatun.bindings.loader.NativeLibrary;
import io.gatun.internal.picture.codec.Refusal;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The system's libheif, of version 1.13 or later. */
final class Libheif {
    /** Homebrew's and MacPorts' folders are not in macOS's own search. */
    private static final List<String> NAMES = List.of(
            "libheif.so.1",
            "libheif.1.dylib",
            "/opt/homebrew/lib/libheif.1.dylib",
            "/usr/local/lib/libheif.1.dylib",
            "/opt/local/lib/libheif.1.dylib",
            "heif.dll",
            "libheif.dll");

    private static final String REMEDY =
            ". Install it: on Debian and Ubuntu, apt-get install libheif1, and where they exist"
                    + " libheif-plugin-libde265 and libheif-plugin-dav1d; on Fedora, dnf install libheif, and RPM Fusion's"
                    + " libheif-freeworld for HEIC; on Alpine, apk add libheif; on macOS, brew install libheif; on Windows, put"
                    + " heif.dll from vcpkg or conda-forge on the PATH. -Dgatun.libheif=FILE names a library elsewhere";

    private static @Nullable Libheif loaded;

    private final SymbolLookup symbols;

    private Libheif(SymbolLookup symbols) {
        this.symbols = symbols;
    }

    /** A call that failed may be repeated. */
    static synchronized Libheif load() throws Refusal {
        if (loaded == null) {
            Libheif library = new Libheif(find(System.getProperty("gatun.libheif")));
            try (Arena arena = Arena.ofConfined()) {
                // A plug-in that fails to load shows later, as a missing decoder.
                libheif_init.invoke(library.function("init"), arena, MemorySegment.NULL);
            }
            loaded = library;
        }
        return loaded;
    }

    MemorySegment function(String name) {
        return symbols.find("heif_" + name).orElseThrow();
    }

    void requireDecoder(int compression, String name) throws Refusal {
        if (libheif_have_decoder_for_format.invoke(function("have_decoder_for_format"), compression) == 0) {
            throw new Refusal("the system's libheif lacks its plug-in for " + name + REMEDY);
        }
    }

    /** Looks only at the file that is named, if one is. */
    static SymbolLookup find(@Nullable String named) throws Refusal {
        for (String name : named == null ? NAMES : List.of(named)) {
            try {
                SymbolLookup symbols = NativeLibrary.ofSystem(name);
                if (symbols.find("heif_init").isPresent()
                        && symbols.find("heif_context_set_max_decoding_threads").isPresent()) {
                    return symbols;
                }
            } catch (IllegalArgumentException absent) {
                // Each system has only some of the names.
            }
        }
        throw new Refusal("HEIC and AVIF need libheif 1.13 or later, which was not found"
                + (named == null ? "" : " at " + named) + REMEDY);
    }
}
