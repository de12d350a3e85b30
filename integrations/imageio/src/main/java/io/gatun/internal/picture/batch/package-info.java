/** Takes many files to one batch of model input. */
@NullMarked
package io.gatun.internal.picture.batch;

import org.jspecify.annotations.NullMarked;
