package io.gatun.internal.npy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.gatun.DType;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What precedes the values in a {@code .npy} file: a magic string, a version, and a Python dictionary. */
public record NpyHeader(DType dtype, ByteOrder order, boolean fortranOrder, List<Long> shape) {
    /** The longest dictionary that is read. NumPy writes under 256 bytes for any array that a tensor can hold. */
    static final int MAX_LENGTH = 65_535;

    private static final int MAX_RANK = 8;
    private static final int ALIGNMENT = 64;
    private static final String MAGIC = "\u0093NUMPY";
    private static final List<String> KEYS = List.of("descr", "fortran_order", "shape");
    private static final Pattern ENTRY = Pattern.compile(
            "\\s*+(['\"])(?<key>\\w++)\\1\\s*+:\\s*+(?<value>'[^']*+'|\"[^\"]*+\"|\\([^)]*+\\)|\\w++)\\s*+(?:,|\\z)");
    private static final Pattern STRUCTURED = Pattern.compile("descr['\"]\\s*+:\\s*+\\[");
    // Python 2 wrote an L after long integers.
    private static final Pattern SIZE = Pattern.compile("\\s*+(\\d++)L?\\s*+");

    /** Reads a header, and not one byte more. */
    public static NpyHeader read(InputStream in) throws IOException {
        String magic = new String(in.readNBytes(MAGIC.length()), ISO_8859_1);
        if (magic.startsWith("PK")) {
            throw new IOException("this is a zip archive such as .npz; unzip it, or save one array with numpy.save");
        }
        if (!magic.equals(MAGIC)) {
            throw new IOException("not a .npy file: it does not start with \\x93NUMPY");
        }
        ByteBuffer version = take(in, 2);
        int major = Byte.toUnsignedInt(version.get());
        int minor = Byte.toUnsignedInt(version.get());
        if (major < 1 || major > 3 || minor != 0) {
            throw new IOException("format version " + major + "." + minor + " is unknown; expected 1.0, 2.0 or 3.0");
        }
        long length = major == 1
                ? Short.toUnsignedInt(take(in, 2).getShort())
                : Integer.toUnsignedLong(take(in, 4).getInt());
        if (length > MAX_LENGTH) {
            throw new IOException("the header claims " + length + " bytes; the limit is " + MAX_LENGTH);
        }
        // Version 3 is UTF-8, but only in the field names of structured types, which are refused.
        return parse(ISO_8859_1.decode(take(in, (int) length)).toString().strip());
    }

    /** Returns the header in format 1.0, padded as NumPy pads it. */
    public ByteBuffer encode() {
        String sizes = shape.stream().map(String::valueOf).collect(Collectors.joining(", "));
        String mark = dtype == DType.U8 ? "|" : order == ByteOrder.BIG_ENDIAN ? ">" : "<";
        String dictionary = "{'descr': '%s', 'fortran_order': %s, 'shape': (%s), }"
                .formatted(
                        mark + code(dtype), fortranOrder ? "True" : "False", shape.size() == 1 ? sizes + "," : sizes);
        int preamble = MAGIC.length() + 4;
        String text = dictionary + " ".repeat(Math.floorMod(-(preamble + dictionary.length() + 1), ALIGNMENT)) + "\n";
        return ByteBuffer.allocate(preamble + text.length())
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(MAGIC.getBytes(ISO_8859_1))
                .put(new byte[] {1, 0})
                .putShort((short) text.length())
                .put(text.getBytes(ISO_8859_1))
                .flip();
    }

    public long[] sizes() {
        return shape.stream().mapToLong(Long::longValue).toArray();
    }

    public long dataBytes() {
        return Arrays.stream(sizes()).reduce(dtype.byteSize(), Math::multiplyExact);
    }

    private static ByteBuffer take(InputStream in, int count) throws IOException {
        byte[] bytes = in.readNBytes(count);
        if (bytes.length < count) {
            throw new IOException("truncated: the file ends inside its header");
        }
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    private static NpyHeader parse(String text) throws IOException {
        if (STRUCTURED.matcher(text).find()) {
            throw unsupported("a structured type");
        }
        List<String> values = values(text);
        String descr = values.get(0).replaceAll("^['\"]|['\"]$", "");
        DType dtype = Arrays.stream(DType.values())
                .filter(type -> descr.matches("[<>|=]?" + code(type)))
                .findFirst()
                .orElseThrow(() -> unsupported("the type " + excerpt(values.get(0))));
        ByteOrder order = switch (descr.charAt(0)) {
            case '<' -> ByteOrder.LITTLE_ENDIAN;
            case '>' -> ByteOrder.BIG_ENDIAN;
            default -> ByteOrder.nativeOrder();
        };
        boolean fortranOrder = switch (values.get(1)) {
            case "True" -> true;
            case "False" -> false;
            default -> throw new IOException("fortran_order is " + excerpt(values.get(1)) + "; expected True or False");
        };
        return new NpyHeader(dtype, order, fortranOrder, parseShape(values.get(2), dtype));
    }

    /** Returns the text of the dictionary's values, in the order of {@link #KEYS}. */
    private static List<String> values(String text) throws IOException {
        Map<String, String> entries = new HashMap<>();
        if (text.startsWith("{") && text.endsWith("}")) {
            String body = text.substring(1, text.length() - 1).strip();
            Matcher entry = ENTRY.matcher(body);
            while (entry.lookingAt() && entries.put(entry.group("key"), entry.group("value")) == null) {
                entry.region(entry.end(), body.length());
            }
            if (entry.regionStart() == body.length()
                    && entries.size() == KEYS.size()
                    && entries.keySet().containsAll(KEYS)) {
                return KEYS.stream().map(key -> entries.getOrDefault(key, "")).toList();
            }
        }
        throw new IOException("the header is " + excerpt(text) + "; expected a dictionary with the keys " + KEYS);
    }

    private static List<Long> parseShape(String tuple, DType dtype) throws IOException {
        String problem = "the shape is " + excerpt(tuple) + "; expected ";
        if (!tuple.startsWith("(")) {
            throw new IOException(problem + "a tuple");
        }
        String[] parts = tuple.substring(1, tuple.length() - 1).split(",", -1);
        int rank = parts[parts.length - 1].isBlank() ? parts.length - 1 : parts.length;
        if (rank > MAX_RANK) {
            throw new IOException(problem + "at most " + MAX_RANK + " axes");
        }
        List<Long> shape = new ArrayList<>();
        long bytes = dtype.byteSize();
        for (int axis = 0; axis < rank; axis++) {
            Matcher size = SIZE.matcher(parts[axis]);
            if (!size.matches()) {
                throw new IOException(problem + "whole numbers that are not negative");
            }
            try {
                shape.add(Long.parseLong(size.group(1)));
                bytes = Math.multiplyExact(bytes, Math.max(shape.getLast(), 1));
            } catch (NumberFormatException | ArithmeticException e) {
                throw new IOException(problem + "a size under 2^63 bytes", e);
            }
        }
        return List.copyOf(shape);
    }

    private static String code(DType dtype) {
        return switch (dtype) {
            case F16 -> "f2";
            case F32 -> "f4";
            case F64 -> "f8";
            case U8 -> "u1";
            case I32 -> "i4";
            case I64 -> "i8";
        };
    }

    private static IOException unsupported(String type) {
        return new IOException(
                type + " is not supported; convert it with astype to float16, float32, float64, uint8, int32 or int64");
    }

    /** Makes text from the file fit for a message: short, and free of control characters. */
    private static String excerpt(String text) {
        return (text.length() > 100 ? text.substring(0, 100) + "..." : text).replaceAll("[^ -~]", "?");
    }
}
