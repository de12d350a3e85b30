/** The program behind {@code ./dev conformance}. */
@NullMarked
package io.gatun.examples.conformance;

import org.jspecify.annotations.NullMarked;
