/** Layouts, plans, variants and tables: pure values, which need no device. */
@NullMarked
package io.gatun.internal.plan;

import org.jspecify.annotations.NullMarked;
