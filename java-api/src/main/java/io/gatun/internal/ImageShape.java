package io.gatun.internal;

import io.gatun.DType;

/** How an NCHW tensor lies in an RGBA image: groups of four channels side by side, batch items one above the other. */
public final class ImageShape {
    private ImageShape() {}

    public static long width(Layout nchw) {
        return Math.ceilDiv(nchw.size(1), 4) * nchw.size(3);
    }

    public static long height(Layout nchw) {
        return nchw.size(0) * nchw.size(2);
    }

    static Buffer.Form form(Layout layout, DeviceInfo device) {
        if (layout.rank() != 4 || (layout.type() != DType.F32 && layout.type() != DType.F16)) {
            throw new IllegalArgumentException(
                    "an image cannot hold " + layout + "; expected F32 or F16 of shape [N, C, H, W]");
        }
        if (!device.hasImages()) {
            throw new IllegalArgumentException(device.name() + " does not support images; use tensors");
        }
        if (width(layout) > device.maxImageWidth() || height(layout) > device.maxImageHeight()) {
            throw new IllegalArgumentException(layout + " needs an image of " + width(layout) + " x " + height(layout)
                    + " pixels; the device's limit is " + device.maxImageWidth() + " x " + device.maxImageHeight());
        }
        return Buffer.Form.image(layout.type(), width(layout), height(layout));
    }
}
