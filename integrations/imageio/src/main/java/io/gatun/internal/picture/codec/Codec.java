package io.gatun.internal.picture.codec;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.regex.Pattern;

/** A format: its name, how its files start, and how to read one. Another module adds one as a service of this class. */
public class Codec {
    /** The most of a file that a signature sees. */
    public static final int SIGNATURE_BYTES = 512;

    /** The signatures of {@code gatun-heif}, which a refusal names where that is missing. An AVIF file may match both. */
    public static final String AVIF = "....ftyp(....){0,12}?avi[fs]";

    public static final String HEIF = "....ftyp(he[iv][cxms]|m[is]f1)";

    public interface Opener {
        /** Reads the header of a file that is in native memory. */
        FormatReader open(ByteBuffer file) throws IOException;
    }

    public final String name;
    public final Opener opener;
    private final Pattern signature;

    /** Takes a regular expression for a file's start, in which each byte is one character. */
    public Codec(String name, String signature, Opener opener) {
        this.name = name;
        this.signature = Pattern.compile(signature, Pattern.DOTALL);
        this.opener = opener;
    }

    public final boolean recognises(String start) {
        return signature.matcher(start).lookingAt();
    }
}
