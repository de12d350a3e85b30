/** JPEG files. */
@NullMarked
package io.gatun.internal.picture.format.jpeg;

import org.jspecify.annotations.NullMarked;
