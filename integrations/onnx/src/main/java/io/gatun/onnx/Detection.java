package io.gatun.onnx;

/**
 * An object that a model finds, in the upright photo's pixels.
 *
 * @param label its class and score
 * @param left its box's left edge
 * @param top the top edge
 * @param right the right edge
 * @param bottom the bottom edge
 */
public record Detection(Label label, double left, double top, double right, double bottom) {}
