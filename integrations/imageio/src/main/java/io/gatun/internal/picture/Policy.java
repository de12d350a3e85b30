package io.gatun.internal.picture;

import io.gatun.internal.picture.codec.Backdrop;
import java.util.Set;

/**
 * What a decoder accepts, and what it does with transparent and missing pixels.
 *
 * @param formats the names, in capitals, of the only codecs that it may use; empty for all
 */
public record Policy(long maxPixels, Set<String> formats, Backdrop backdrop) {}
