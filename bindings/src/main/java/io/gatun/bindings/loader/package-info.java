/** Loads the native library that the jar carries. */
@NullMarked
package io.gatun.bindings.loader;

import org.jspecify.annotations.NullMarked;
