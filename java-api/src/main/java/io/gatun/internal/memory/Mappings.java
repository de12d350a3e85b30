package io.gatun.internal.memory;

import io.gatun.Access;
import io.gatun.internal.driver.Buffer;
import io.gatun.internal.driver.Host;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A context's open mappings. Holding them keeps their tensors from the cleaner. Every method needs the lock. */
public final class Mappings {
    private final Host host;
    private final Transfers transfers;
    private final List<OpenMapping> open = new ArrayList<>();

    public Mappings(Host host, Transfers transfers) {
        this.host = host;
        this.transfers = transfers;
    }

    public OpenMapping open(View view, Access access, boolean shared) {
        requireNoOverlappingMapping(view, access != Access.READ);
        Buffer buffer = view.storage.buffer;
        long bytes = view.layout().spanBytes();
        Window window =
                buffer == null || bytes == 0 ? null : transfers.window(buffer, view.byteOffset(), bytes, access);
        OpenMapping mapping = new OpenMapping(view, access, window, shared);
        open.add(mapping);
        view.storage.mappings++;
        if (window != null) {
            try {
                host.awaitUnlocked(window.awaited());
            } catch (RuntimeException failure) {
                forget(mapping);
                window.abandon();
                throw failure;
            }
        }
        return mapping;
    }

    public void close(OpenMapping mapping) {
        if (open.contains(mapping)) {
            mapping.revoke();
            end(mapping);
        }
    }

    /** Refuses device work on a buffer that is mapped anywhere, which OpenCL leaves undefined unless both read. */
    public void requireNoConflict(Storage storage, boolean toWrite, String action) {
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
    public void requireNoOverlappingMapping(View view, boolean toWrite) {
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

    public void requireNone() {
        reclaimAbandoned();
        if (!open.isEmpty()) {
            throw conflict("close the context", open.getFirst());
        }
    }

    /** Ends the mappings of dead threads, whose segments nobody can reach any more. */
    public void reclaimAbandoned() {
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
