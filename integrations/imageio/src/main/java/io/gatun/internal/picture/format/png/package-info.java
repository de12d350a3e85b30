/** PNG files. */
@NullMarked
package io.gatun.internal.picture.format.png;

import org.jspecify.annotations.NullMarked;
