/** Devices, contexts and the tensors in them. The operators are in {@link io.gatun.ops.Ops}. */
@NullMarked
package io.gatun;

import org.jspecify.annotations.NullMarked;
