/** A context's order of work, and the one launcher that runs every plan. */
@NullMarked
package io.gatun.internal.runtime;

import org.jspecify.annotations.NullMarked;
