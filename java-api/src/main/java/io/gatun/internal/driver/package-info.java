/** The host layer's objects in Java. No other package imports the bindings. */
@NullMarked
package io.gatun.internal.driver;

import org.jspecify.annotations.NullMarked;
