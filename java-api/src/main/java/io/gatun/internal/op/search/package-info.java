/** Plans exact nearest-neighbour search. */
@NullMarked
package io.gatun.internal.op.search;

import org.jspecify.annotations.NullMarked;
