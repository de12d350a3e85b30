/** Reads models' configs. */
@NullMarked
package io.gatun.internal.json;

import org.jspecify.annotations.NullMarked;
