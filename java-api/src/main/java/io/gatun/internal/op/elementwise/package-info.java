/** Plans the kernels in {@code kernels/elementwise}: hypot, convert and copy. */
@NullMarked
package io.gatun.internal.op.elementwise;

import org.jspecify.annotations.NullMarked;
