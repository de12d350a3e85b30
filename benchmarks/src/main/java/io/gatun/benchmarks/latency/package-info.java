/** The cost of one small call, and of the first one. */
@NullMarked
package io.gatun.benchmarks.latency;

import org.jspecify.annotations.NullMarked;
