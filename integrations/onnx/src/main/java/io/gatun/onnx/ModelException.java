package io.gatun.onnx;

import ai.onnxruntime.OrtException;

/** ONNX Runtime could not run a model. The cause is its own exception. */
public final class ModelException extends RuntimeException {
    private static final long serialVersionUID = 1;

    ModelException(String message, OrtException cause) {
        super(message + ": " + cause.getMessage(), cause);
    }
}
