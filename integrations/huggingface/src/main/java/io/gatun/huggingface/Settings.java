package io.gatun.huggingface;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A config as its processor reads it, with that processor's defaults. A bad value is refused by its name. */
record Settings(String source, Map<?, ?> config, Processor processor) {
    /** Whether a switch is on. A null turns it off, as in transformers, whatever its default. */
    boolean flag(String key) {
        Object value = valueOrNull(key);
        if (value != null && !(value instanceof Boolean)) {
            throw refusal(key, "expected true or false");
        }
        return Boolean.TRUE.equals(value);
    }

    /** Whether an optional setting has a value. A null takes away its default too. */
    boolean has(String key) {
        return valueOrNull(key) != null;
    }

    /** Returns a setting that is needed: its default if it is absent or null. */
    @Nullable
    Object value(String key) {
        Object value = valueOrNull(key);
        return value != null ? value : processor.row().get(key);
    }

    double positive(String key) {
        double number = number(key, value(key));
        if (!((float) number > 0)) {
            throw refusal(key, "expected a number above 0");
        }
        return number;
    }

    int count(String key) {
        return count(key, value(key));
    }

    /** Returns a number for each of red, green and blue. */
    double[] colours(String key) {
        Object value = value(key);
        List<?> each = value instanceof Number all ? List.of(all, all, all) : Json.list(value);
        if (each.size() != 3) {
            throw refusal(key, "expected three numbers, as the result has three channels");
        }
        return each.stream().mapToDouble(one -> number(key, one)).toArray();
    }

    /** Returns a size by the names of its parts. A pair is a height and a width; a bare number is as told. */
    Map<String, Integer> size(String key, boolean bareIsSquare) {
        Object value = value(key);
        Map<?, ?> parts = Json.object(value);
        if (value instanceof List<?> pair && pair.size() == 2) {
            return Map.of("height", count(key, pair.getFirst()), "width", count(key, pair.getLast()));
        }
        if (value instanceof Number side) {
            parts = bareIsSquare ? Map.of("height", side, "width", side) : Map.of("shortest_edge", side);
        }
        Map<String, Integer> size = new HashMap<>();
        parts.forEach((name, part) -> {
            if (part != null) {
                size.put(name.toString(), count(key, part));
            }
        });
        return size;
    }

    IllegalArgumentException refusal(String key, String reason) {
        return new IllegalArgumentException(source + ": " + nameInConfig(key).orElse(key) + " is "
                + Json.quote(value(key)) + " for " + processor.name() + "'s processor; " + reason);
    }

    private double number(String key, @Nullable Object value) {
        if (value instanceof Number number && Float.isFinite(number.floatValue())) {
            return number.doubleValue();
        }
        throw refusal(key, "expected a finite number");
    }

    private int count(String key, @Nullable Object value) {
        if (value instanceof Number number && number.intValue() >= 1 && number.intValue() == number.doubleValue()) {
            return number.intValue();
        }
        throw refusal(key, "expected whole numbers from 1 to " + Integer.MAX_VALUE);
    }

    private @Nullable Object valueOrNull(String key) {
        Optional<String> name = nameInConfig(key);
        return name.isPresent() ? config.get(name.get()) : processor.row().get(key);
    }

    private Optional<String> nameInConfig(String key) {
        return processor.namesOf(key).stream()
                .filter(config::containsKey)
                .map(Object::toString)
                .findFirst();
    }
}
