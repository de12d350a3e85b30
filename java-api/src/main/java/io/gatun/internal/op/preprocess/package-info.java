/** Plans a model's input from cuts of pictures, on the fixed-point resize. */
@NullMarked
package io.gatun.internal.op.preprocess;

import org.jspecify.annotations.NullMarked;
