/** Plans the kernels in {@code kernels/preprocess}, which resize bytes in fixed point. */
@NullMarked
package io.gatun.internal.op.preprocess;

import org.jspecify.annotations.NullMarked;
