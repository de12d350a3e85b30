/**
 * The operators, in {@link io.gatun.ops.Ops}, and their options.
 *
 * @serial exclude
 */
@NullMarked
package io.gatun.ops;

import org.jspecify.annotations.NullMarked;
