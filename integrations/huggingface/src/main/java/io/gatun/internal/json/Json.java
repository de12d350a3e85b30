package io.gatun.internal.json;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.jr.ob.JSON;

/** JSON as maps, lists, strings, numbers and booleans. */
public final class Json {
    /** A model with 22,000 labels has a config of 2 MB and 90,000 tokens. */
    private static final long MAX_BYTES = 8 << 20;

    private static final long MAX_TOKENS = 500_000;

    /** As in Python, NaN and Infinity are numbers, and the last of two equal keys counts. */
    private static final JSON READER = JSON.builder(JsonFactory.builder()
                    .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxDocumentLength(MAX_BYTES)
                            .maxTokenCount(MAX_TOKENS)
                            .build())
                    .build())
            .disable(JSON.Feature.FAIL_ON_DUPLICATE_MAP_KEYS, JSON.Feature.USE_DEFERRED_MAPS)
            .build();

    private static final int MAX_QUOTED = 120;

    private Json() {}

    public static Map<?, ?> read(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return read(in, file.toString());
        }
    }

    public static Map<?, ?> read(InputStream in, String source) {
        try (JsonParser parser = READER.createParser(in)) {
            if (parser.nextToken() != null
                    && parser.isExpectedStartObjectToken()
                    && READER.anyFrom(parser) instanceof Map<?, ?> object
                    && parser.nextToken() == null) {
                return object;
            }
            throw new IllegalArgumentException(source + ": expected one JSON object, in braces");
        } catch (StreamConstraintsException e) {
            throw new IllegalArgumentException(
                    source + " is too large or too deep for a config; the limits are " + MAX_BYTES + " bytes and "
                            + MAX_TOKENS + " JSON tokens",
                    e);
        } catch (JacksonException e) {
            TokenStreamLocation at = e.getLocation();
            throw new IllegalArgumentException(
                    source + ": not JSON" + (at == null ? "" : " at line " + at.getLineNr()) + ": "
                            + e.getOriginalMessage(),
                    e);
        }
    }

    public static Map<?, ?> object(@Nullable Object value) {
        return value instanceof Map<?, ?> map ? map : Map.of();
    }

    public static List<?> list(@Nullable Object value) {
        return value instanceof List<?> list ? list : List.of();
    }

    /** Returns a value as a message shows it. */
    public static String quote(@Nullable Object value) {
        String text = READER.asString(value);
        return text.length() > MAX_QUOTED ? text.substring(0, MAX_QUOTED) + "..." : text;
    }
}
