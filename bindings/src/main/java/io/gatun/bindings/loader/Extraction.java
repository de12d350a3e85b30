package io.gatun.bindings.loader;

import java.io.Closeable;
import java.nio.file.Path;

/** A place for one copy of a library. Closing it removes as much as the system allows. */
interface Extraction extends Closeable {
    /** Where the copy is to be written. */
    Path file();
}
