package io.gatun;

/** The type of a tensor's elements, stored in native byte order. */
public enum DType {
    /** IEEE half precision. It is a storage type: operators compute in {@link #F32}. */
    F16(2),
    /** IEEE single precision. */
    F32(4),
    /** IEEE double precision. Computing in it needs {@link Device#supportsF64()}. */
    F64(8),
    /** An unsigned byte, as in pictures and masks. */
    U8(1),
    /** A signed 32-bit integer, for masks. */
    I32(4),
    /** A signed 64-bit integer, for masks. */
    I64(8);

    private final int byteSize;

    DType(int byteSize) {
        this.byteSize = byteSize;
    }

    /** {@return the size of one element in bytes} */
    public int byteSize() {
        return byteSize;
    }
}
