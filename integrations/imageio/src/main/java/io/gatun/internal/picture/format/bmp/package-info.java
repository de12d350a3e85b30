/** BMP files. */
@NullMarked
package io.gatun.internal.picture.format.bmp;

import org.jspecify.annotations.NullMarked;
