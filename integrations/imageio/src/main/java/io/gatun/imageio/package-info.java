/**
 * Reads pictures as upright 8-bit RGB, with the pixels that Pillow gives. {@link io.gatun.imageio.Pictures} goes
 * straight to and from tensors; {@link io.gatun.imageio.PictureDecoder} decodes on any thread without a context.
 */
@NullMarked
package io.gatun.imageio;

import org.jspecify.annotations.NullMarked;
