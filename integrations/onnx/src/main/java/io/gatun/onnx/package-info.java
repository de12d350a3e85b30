/** {@link io.gatun.onnx.ImageModel} takes photos to a model's answer, and {@link io.gatun.onnx.Model} runs any ONNX file. */
@NullMarked
package io.gatun.onnx;

import org.jspecify.annotations.NullMarked;
