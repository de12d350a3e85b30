package io.gatun.testing;

import io.gatun.Context;
import java.util.Arrays;

/** How data reaches the device, for {@code @EnumSource}: on each back end its own way, or as on a discrete GPU. */
public enum Transport {
    BUILT_IN,
    NATURAL,
    STAGED;

    /** Takes further property names and values in turn. */
    public Context open(String... properties) {
        Contexts.leaveOutOpenCl(this != BUILT_IN);
        String[] all = Arrays.copyOf(properties, properties.length + 2);
        all[all.length - 2] = "gatun.transfers";
        all[all.length - 1] = this == STAGED ? "staged" : "";
        return this == BUILT_IN ? KernelShape.BUILT_IN.open(all) : Contexts.openWith(all);
    }
}
