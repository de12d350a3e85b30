/** Plans the kernels in {@code kernels/image}, for {@code DeviceImage}. */
@NullMarked
package io.gatun.internal.op.image;

import org.jspecify.annotations.NullMarked;
