package io.gatun.huggingface;

import io.gatun.internal.json.Json;
import io.gatun.ops.Preprocess.Size;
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
            List<?> sides = flag("width_first") ? pair.reversed() : pair;
            return Map.of("height", count(key, sides.getFirst()), "width", count(key, sides.getLast()));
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

    /** Returns one part of a size. */
    int part(String key, Map<String, Integer> size, String name) {
        Integer part = size.get(name);
        if (part == null) {
            throw refusal(key, "expected it to have " + name);
        }
        return part;
    }

    /** Returns a size that has a height and a width. */
    Size box(String key) {
        Map<String, Integer> size = size(key, true);
        return new Size(part(key, size, "height"), part(key, size, "width"));
    }

    int side(String key) {
        Size box = box(key);
        if (box.height() != box.width()) {
            throw refusal(key, "expected a square");
        }
        return (int) box.height();
    }

    /** Returns what a setting's value stands for. A number is given as an Integer. */
    <T> T choice(String key, Map<?, T> choices, String expected) {
        Object value = value(key);
        Object whole = value instanceof Number number && number.intValue() == number.doubleValue()
                ? (Object) number.intValue()
                : value;
        T chosen = whole == null ? null : choices.get(whole);
        if (chosen == null) {
            throw refusal(key, "expected " + expected);
        }
        return chosen;
    }

    Settings with(String key, @Nullable Object value) {
        boolean isAlias = Json.object(processor.row().get("aliases")).values().stream()
                .anyMatch(names -> Json.list(names).contains(key));
        if (processor.namesOf(key).isEmpty() && !isAlias) {
            throw new IllegalArgumentException(processor.name() + "'s processor has no setting " + key);
        }
        Map<Object, @Nullable Object> changed = new HashMap<>(config);
        changed.put(key, value);
        return new Settings(source, changed, processor);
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

    int count(String key, @Nullable Object value) {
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
