package io.gatun.imageio;

import io.gatun.Context;
import io.gatun.Device;
import java.util.Map;

/** Where a batch runs, for {@code @EnumSource}. The last is OpenCL as it is on a discrete GPU. */
enum Backend {
    BUILT_IN,
    CPU_SHAPE,
    GPU_SHAPE;

    Context open(int threads) {
        if (this == BUILT_IN) {
            return Context.open(Device.builtIn(), threads);
        }
        Map<String, String> hidden = this == CPU_SHAPE
                ? Map.of("gatun.shape", "cpu")
                : Map.of("gatun.shape", "gpu", "gatun.transfers", "staged");
        hidden.forEach(System::setProperty);
        try {
            return Context.open(Device.all().getFirst(), threads);
        } finally {
            hidden.keySet().forEach(System::clearProperty);
        }
    }
}
