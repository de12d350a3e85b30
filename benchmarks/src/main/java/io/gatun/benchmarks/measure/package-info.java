/** Times Gatun beside a plain copy. */
@NullMarked
package io.gatun.benchmarks.measure;

import org.jspecify.annotations.NullMarked;
