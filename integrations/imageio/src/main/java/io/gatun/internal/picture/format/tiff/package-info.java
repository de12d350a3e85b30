/** TIFF files. */
@NullMarked
package io.gatun.internal.picture.format.tiff;

import org.jspecify.annotations.NullMarked;
