/** Reads HEIC and AVIF through the system's libheif. */
@NullMarked
package io.gatun.internal.heif;

import org.jspecify.annotations.NullMarked;
