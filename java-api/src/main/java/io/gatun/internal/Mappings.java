package io.gatun.internal;

import io.gatun.Access;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A context's open mappings. Holding them keeps their tensors from the cleaner. Every method needs the lock. */
final class Mappings {
    private final Engine engine;
    private final List<OpenMapping> open = new ArrayList<>();

    Mappings(Engine engine) {
        this.engine = engine;
    }

    OpenMapping open(View view, Access access, boolean shared) {
        requireNoOverlappingMapping(view, access != Access.READ);
        Buffer buffer = view.storage.buffer;
        long bytes = view.layout().spanBytes();
        Window window =
                buffer == null || bytes == 0 ? null : new Window(engine, buffer, view.byteOffset(), bytes, access);
        OpenMapping mapping = new OpenMapping(view, access, window, shared);
        open.add(mapping);
        view.storage.mappings++;
        if (window != null) {
            try {
                engine.host.awaitUnlocked(window.awaited());
            } catch (RuntimeException failure) {
                forget(mapping);
                window.abandon();
                throw failure;
            }
        }
        return mapping;
    }

    void close(OpenMapping mapping) {
        if (open.contains(mapping)) {
            mapping.revoke();
            end(mapping);
        }
    }

    /** Refuses device work on a buffer that is mapped anywhere, which OpenCL leaves undefined unless both read. */
    void requireNoConflict(Storage storage, boolean toWrite, String action) {
        if (storage.mappings > 0) {
            reclaimAbandoned();
            for (OpenMapping mapping : open) {
                if (mapping.view.storage == storage && (toWrite || mapping.access != Access.READ)) {
                    throw conflict(action, mapping);
                }
            }
        }
    }

    /** Refuses host access to bytes that a mapping covers, unless both only read. */
    void requireNoOverlappingMapping(View view, boolean toWrite) {
        if (view.storage.mappings > 0) {
            reclaimAbandoned();
            for (OpenMapping mapping : open) {
                View mapped = mapping.view;
                if (mapped.storage == view.storage
                        && (toWrite || mapping.access != Access.READ)
                        && view.byteOffset()
                                < mapped.byteOffset() + mapped.layout().spanBytes()
                        && mapped.byteOffset()
                                < view.byteOffset() + view.layout().spanBytes()) {
                    throw conflict(toWrite ? "write a tensor" : "read a tensor", mapping);
                }
            }
        }
    }

    void requireNone() {
        reclaimAbandoned();
        if (!open.isEmpty()) {
            throw conflict("close the context", open.getFirst());
        }
    }

    /** Ends the mappings of dead threads, whose segments nobody can reach any more. */
    void reclaimAbandoned() {
        for (int i = open.size() - 1; i >= 0; i--) {
            @Nullable Thread owner = open.get(i).owner;
            if (owner != null && !owner.isAlive()) {
                end(open.get(i));
            }
        }
    }

    private void end(OpenMapping mapping) {
        forget(mapping);
        if (mapping.window != null) {
            mapping.window.close();
        }
    }

    private void forget(OpenMapping mapping) {
        open.remove(mapping);
        mapping.view.storage.mappings--;
    }

    private static IllegalStateException conflict(String action, OpenMapping mapping) {
        return new IllegalStateException("cannot " + action + " while a " + mapping.access + " mapping of "
                + mapping.view.layout() + " is open; close the mapping first");
    }
}
