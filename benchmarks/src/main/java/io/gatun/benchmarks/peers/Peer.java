package io.gatun.benchmarks.peers;

import io.gatun.benchmarks.work.Row;
import java.util.Optional;
import java.util.OptionalDouble;

/** Another way to do the rows' work. */
public interface Peer {
    String name();

    /** The median milliseconds, or nothing where the peer has no natural way to do the row's work. */
    OptionalDouble millis(Row row);

    /** Why the peer cannot run here, if it cannot. */
    Optional<String> missing();
}
