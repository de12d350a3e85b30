/** The program behind {@code ./dev preprocess}. */
@NullMarked
package io.gatun.examples.preprocess;

import org.jspecify.annotations.NullMarked;
