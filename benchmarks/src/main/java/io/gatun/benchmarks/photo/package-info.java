/** The whole job: from a photo's bytes to CLIP's input, on one thread. */
@NullMarked
package io.gatun.benchmarks.photo;

import org.jspecify.annotations.NullMarked;
