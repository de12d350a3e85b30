/** The program behind {@code ./dev conformance}. */
@NullMarked
package io.gatun.conformance;

import org.jspecify.annotations.NullMarked;
