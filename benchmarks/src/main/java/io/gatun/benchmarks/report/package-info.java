/** Results as a table, a TSV file and a chart. */
@NullMarked
package io.gatun.benchmarks.report;

import org.jspecify.annotations.NullMarked;
