/** GIF files. */
@NullMarked
package io.gatun.internal.picture.format.gif;

import org.jspecify.annotations.NullMarked;
