/** The program behind {@code ./dev demo}. */
@NullMarked
package io.gatun.examples.demo;

import org.jspecify.annotations.NullMarked;
