/** What is measured, on which data, and what the right answer is. */
@NullMarked
package io.gatun.benchmarks.work;

import org.jspecify.annotations.NullMarked;
