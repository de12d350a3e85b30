/** Gatun's operators as transforms of Spark DataFrames. */
@NullMarked
package io.gatun.spark;

import org.jspecify.annotations.NullMarked;
