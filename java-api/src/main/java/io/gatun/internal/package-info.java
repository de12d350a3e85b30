/** Lifetimes, caches and the launcher. Not API: nothing here is exported. */
@NullMarked
package io.gatun.internal;

import org.jspecify.annotations.NullMarked;
