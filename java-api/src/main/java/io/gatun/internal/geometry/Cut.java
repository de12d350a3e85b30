package io.gatun.internal.geometry;

/**
 * One piece of a model's input: a picture that is resized and placed in a frame. Cuts fill a result in their order.
 *
 * @param read holds every pixel of the picture that the frame depends on
 */
public record Cut(Extent rows, Extent columns, Rectangle read) {
    public Size frame() {
        return new Size(rows.frame(), columns.frame());
    }

    public boolean keepsSize() {
        return rows.source() == rows.resized() && columns.source() == columns.resized();
    }
}
