/** A Hugging Face model's {@code preprocessor_config.json} as a Gatun recipe. */
@NullMarked
package io.gatun.huggingface;

import org.jspecify.annotations.NullMarked;
