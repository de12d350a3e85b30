package io.gatun.onnx;

/**
 * A class that a model sees in a photo.
 *
 * @param index the class's number
 * @param name its name, or {@code LABEL_} and the number where the model's folder has no names
 * @param score from 0 to 1
 */
public record Label(int index, String name, float score) {}
