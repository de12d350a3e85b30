package io.gatun;

/** What a {@link Mapping} is for. On a discrete GPU it decides which way the data crosses the bus. */
public enum Access {
    /** The segment shows the tensor and is read-only. */
    READ,
    /** The segment replaces the tensor. Old contents are not fetched, so bytes left unwritten are unspecified. */
    WRITE,
    /** The segment shows the tensor, and changes to it reach the tensor. */
    READ_WRITE
}
