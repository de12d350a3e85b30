package io.gatun;

/**
 * A failure of the device, its driver or its memory. The message names the OpenCL call and its code, with any build
 * log. The context stays usable where the driver allows.
 */
public final class GatunException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /**
     * Creates an exception.
     *
     * @param message what failed, and the remedy where there is one
     */
    public GatunException(String message) {
        super(message);
    }
}
