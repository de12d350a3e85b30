/** Who owns each buffer and for how long: the pool, the budget, views, mappings and transfers. */
@NullMarked
package io.gatun.internal.memory;

import org.jspecify.annotations.NullMarked;
