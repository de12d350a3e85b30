/** The command behind {@code ./dev bench}. */
@NullMarked
package io.gatun.benchmarks;

import org.jspecify.annotations.NullMarked;
