package io.gatun.internal.geometry;

import java.io.Serializable;

public record Size(long height, long width) implements Serializable {
    @Override
    public String toString() {
        return height + "x" + width;
    }
}
