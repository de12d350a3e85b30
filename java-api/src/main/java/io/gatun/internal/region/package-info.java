/** Lets {@code gatun-imageio} decode only the part of a picture that a recipe reads. It is exported to no other module. */
@NullMarked
package io.gatun.internal.region;

import org.jspecify.annotations.NullMarked;
