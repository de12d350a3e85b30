/** WebP files. */
@NullMarked
package io.gatun.internal.picture.format.webp;

import org.jspecify.annotations.NullMarked;
