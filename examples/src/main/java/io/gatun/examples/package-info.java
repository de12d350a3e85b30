/** Programs that use only Gatun's public API. */
@NullMarked
package io.gatun.examples;

import org.jspecify.annotations.NullMarked;
