/** The commands of {@code ./dev} that work on users' files. */
@NullMarked
package io.gatun.cli;

import org.jspecify.annotations.NullMarked;
