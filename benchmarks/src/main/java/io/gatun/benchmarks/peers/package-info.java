/** The same work in other libraries. */
@NullMarked
package io.gatun.benchmarks.peers;

import org.jspecify.annotations.NullMarked;
