/** Gatun before and after an ONNX Runtime model, with no copy in between. */
@NullMarked
package io.gatun.examples.onnx;

import org.jspecify.annotations.NullMarked;
