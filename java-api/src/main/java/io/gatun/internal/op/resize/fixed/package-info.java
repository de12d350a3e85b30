/** Plans the kernels in {@code kernels/resize/fixed}, which resize bytes in their libraries' fixed point. */
@NullMarked
package io.gatun.internal.op.resize.fixed;

import org.jspecify.annotations.NullMarked;
