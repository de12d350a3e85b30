package io.gatun.internal.geometry;

import java.io.Serializable;

public record Size(long height, long width) implements Serializable {
    public long pixels() {
        return height * width;
    }

    @Override
    public String toString() {
        return height + "x" + width;
    }
}
