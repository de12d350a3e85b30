/** What a format offers, and the parts that formats share. */
@NullMarked
package io.gatun.internal.picture.codec;

import org.jspecify.annotations.NullMarked;
