/** NumPy's file format. */
@NullMarked
package io.gatun.internal.npy;

import org.jspecify.annotations.NullMarked;
