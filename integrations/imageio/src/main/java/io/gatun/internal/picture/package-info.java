/** One reader for each picture format. A reader parses a file's header, and then paints its rows on a canvas. */
@NullMarked
package io.gatun.internal.picture;

import org.jspecify.annotations.NullMarked;
