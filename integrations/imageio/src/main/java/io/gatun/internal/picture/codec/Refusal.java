package io.gatun.internal.picture.codec;

import java.io.IOException;

/** A file is past a limit, or its decoder is missing. Its message stands alone, as the file may be sound. */
public final class Refusal extends IOException {
    private static final long serialVersionUID = 1;

    public Refusal(String message) {
        super(message);
    }
}
