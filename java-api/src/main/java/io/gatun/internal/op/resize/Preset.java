package io.gatun.internal.op.resize;

import io.gatun.internal.op.resize.Sampling.Library;

/** What each of the API's resize methods means, under the same name. */
public enum Preset {
    NEAREST(Library.ONNX, Filter.NEAREST),
    LINEAR(Library.ONNX, Filter.LINEAR),
    CUBIC(Library.ONNX, Filter.CUBIC),
    TORCH_NEAREST(Library.TORCH, Filter.NEAREST),
    TORCH_NEAREST_EXACT(Library.TORCH, Filter.NEAREST),
    TORCH_BILINEAR(Library.TORCH, Filter.LINEAR),
    TORCH_BICUBIC(Library.TORCH, Filter.CUBIC),
    TORCH_BILINEAR_ANTIALIAS(Library.TORCH, Filter.LINEAR),
    TORCH_BICUBIC_ANTIALIAS(Library.TORCH, Filter.CUBIC),
    OPENCV_LINEAR(Library.OPENCV, Filter.LINEAR),
    OPENCV_CUBIC(Library.OPENCV, Filter.CUBIC),
    PILLOW_NEAREST(Library.PILLOW, Filter.NEAREST),
    PILLOW_BOX(Library.PILLOW, Filter.BOX),
    PILLOW_BILINEAR(Library.PILLOW, Filter.LINEAR),
    PILLOW_BICUBIC(Library.PILLOW, Filter.CUBIC),
    PILLOW_LANCZOS(Library.PILLOW, Filter.LANCZOS),
    TORCHVISION_BILINEAR(Library.TORCHVISION, Filter.LINEAR),
    TORCHVISION_BICUBIC(Library.TORCHVISION, Filter.CUBIC),
    TORCHVISION_LANCZOS(Library.TORCHVISION, Filter.LANCZOS);

    public final Library library;
    public final Filter filter;

    Preset(Library library, Filter filter) {
        this.library = library;
        this.filter = filter;
    }
}
