/** Sizes, rectangles, and the recipes that cut pictures: pure values. */
@NullMarked
package io.gatun.internal.geometry;

import org.jspecify.annotations.NullMarked;
