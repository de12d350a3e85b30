/** Building kernels, and keeping them in memory and on disk. */
@NullMarked
package io.gatun.internal.program;

import org.jspecify.annotations.NullMarked;
