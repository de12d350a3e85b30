package io.gatun.internal.picture.codec;

import io.gatun.internal.geometry.Orientation;
import io.gatun.internal.picture.codec.TiffDirectory.Tag;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A file's metadata, as far as it tells the orientation. As in Pillow, EXIF overrules XMP, and a broken block is none. */
public final class OrientationNotes {
    public static final String EXIF_PREFIX = "Exif\0\0";
    private static final Pattern IN_XMP = Pattern.compile("tiff:Orientation(?:=\"|>)([0-9])");
    private static final long ABSENT = -1;

    private long inExif = ABSENT;
    private long inXmp = ABSENT;

    public void exif(ByteBuffer block) {
        while (Bytes.has(block, 0, EXIF_PREFIX)) {
            block = Bytes.from(block, EXIF_PREFIX.length());
        }
        try {
            exif(new TiffDirectory(block));
        } catch (IOException | IndexOutOfBoundsException broken) {
            // The pixels are as good without it.
        }
    }

    public void exif(TiffDirectory directory) throws IOException {
        if (inExif == ABSENT && directory.count(Tag.ORIENTATION) > 0) {
            // Pillow takes a value of the type BYTE for text.
            inExif = directory.bytes(Tag.ORIENTATION).limit() == 1 ? 1 : directory.numberAt(Tag.ORIENTATION, 0);
        }
    }

    public void xmp(ByteBuffer packet) {
        Matcher found = IN_XMP.matcher(Bytes.chars(packet));
        inXmp = found.find() ? Integer.parseInt(found.group(1)) : ABSENT;
    }

    public Orientation orientation() {
        return Orientation.of(inExif == ABSENT ? inXmp : inExif);
    }
}
