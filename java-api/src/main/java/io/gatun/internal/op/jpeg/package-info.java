/** Plans the decoding of JPEG files on a GPU. */
@NullMarked
package io.gatun.internal.op.jpeg;

import org.jspecify.annotations.NullMarked;
