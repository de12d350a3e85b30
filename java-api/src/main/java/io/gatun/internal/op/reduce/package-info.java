/** Plans the kernels in {@code kernels/reduce}: mean, length, normalise and pooling. */
@NullMarked
package io.gatun.internal.op.reduce;

import org.jspecify.annotations.NullMarked;
