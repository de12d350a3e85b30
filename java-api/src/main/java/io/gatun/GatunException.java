package io.gatun;

/**
 * A failure of the device, its driver or its memory. The message names the OpenCL call and its code, with any build
 * log. The context stays usable where the driver allows.
 */
public final class GatunException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** The kind of a failure, for deciding what to do about it. Later releases may add kinds. */
    public enum Reason {
        /** No device was found, or none can be used here. */
        NO_DEVICE,
        /** The memory budget or the device's memory is used up. The call may succeed once tensors are closed. */
        OUT_OF_MEMORY,
        /** A kernel's source did not compile. */
        BUILD_FAILED,
        /** The device or its driver failed, or was lost. If calls keep failing so, open a new context. */
        DEVICE_FAILED,
        /** None of the others. */
        OTHER
    }

    /** The kind of failure. */
    private final Reason reason;

    /**
     * Creates an exception.
     *
     * @param reason the kind of failure
     * @param message what failed, and the remedy where there is one
     */
    public GatunException(Reason reason, String message) {
        super(message);
        this.reason = reason;
    }

    /** {@return the kind of failure} */
    public Reason reason() {
        return reason;
    }
}
