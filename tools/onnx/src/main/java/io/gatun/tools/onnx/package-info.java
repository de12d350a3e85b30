/** Small ONNX models for the benchmarks and the examples' tests. */
@NullMarked
package io.gatun.tools.onnx;

import org.jspecify.annotations.NullMarked;
