/** Host memory to host memory, transfers included. */
@NullMarked
package io.gatun.benchmarks.stream;

import org.jspecify.annotations.NullMarked;
