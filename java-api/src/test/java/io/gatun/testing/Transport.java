package io.gatun.testing;

import io.gatun.Context;

/** How data reaches the device, for {@code @EnumSource}: its own way, or as on a discrete GPU. */
public enum Transport {
    NATURAL,
    STAGED;

    public Context open() {
        return Contexts.openWith("gatun.transfers", this == STAGED ? "staged" : "");
    }
}
