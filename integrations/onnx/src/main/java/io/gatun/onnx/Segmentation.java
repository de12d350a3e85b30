package io.gatun.onnx;

import java.nio.IntBuffer;
import java.util.List;
import java.util.Objects;

/** The class of each pixel of an upright photo. It takes four bytes of the heap for each. */
public final class Segmentation {
    private final int height;
    private final int width;
    private final int[] classes;
    private final List<String> names;

    Segmentation(int height, int width, int[] classes, List<String> names) {
        this.height = height;
        this.width = width;
        this.classes = classes;
        this.names = names;
    }

    /** {@return the photo's rows} */
    public int height() {
        return height;
    }

    /** {@return the photo's columns} */
    public int width() {
        return width;
    }

    /**
     * {@return one pixel's class}
     *
     * @param x its column
     * @param y its row
     */
    public int classAt(int x, int y) {
        return classes[Objects.checkIndex(y, height) * width + Objects.checkIndex(x, width)];
    }

    /** {@return every pixel's class, row by row, read-only} */
    public IntBuffer classes() {
        return IntBuffer.wrap(classes).asReadOnlyBuffer();
    }

    /** {@return the name of each class} A model with one channel has the background, and then its own. */
    public List<String> names() {
        return names;
    }
}
