/** Plans the kernels in {@code kernels/resize}, and builds the tables of every resize. */
@NullMarked
package io.gatun.internal.op.resize;

import org.jspecify.annotations.NullMarked;
