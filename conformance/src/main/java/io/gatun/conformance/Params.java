package io.gatun.conformance;

import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;

/** A case's {@code key=value} pairs. Each is taken once, so that one which the runner does not know is noticed. */
final class Params {
    private final Map<String, String> remaining = new TreeMap<>();

    Params(String text) {
        for (String pair : text.split("\\s+", -1)) {
            String[] parts = pair.split("=", 2);
            if (!pair.isEmpty() && (parts.length != 2 || remaining.put(parts[0], parts[1]) != null)) {
                throw new IllegalArgumentException("'" + pair + "' is not key=value, or repeats a key");
            }
        }
    }

    boolean has(String key) {
        return remaining.containsKey(key);
    }

    String text(String key) {
        String value = remaining.remove(key);
        if (value == null) {
            throw new IllegalArgumentException("the parameter '" + key + "' is missing");
        }
        return value;
    }

    /** An absent flag is off. */
    boolean flag(String key) {
        return has(key) && choice(key, Map.of("0", false, "1", true));
    }

    <T> T choice(String key, Map<String, T> choices) {
        String value = text(key);
        T chosen = choices.get(value);
        if (chosen == null) {
            throw new IllegalArgumentException(
                    key + " is '" + value + "'; expected one of " + new TreeMap<>(choices).keySet());
        }
        return chosen;
    }

    double number(String key) {
        return Double.parseDouble(text(key));
    }

    int[] integers(String key) {
        String list = text(key);
        return list.isEmpty()
                ? new int[0]
                : Arrays.stream(list.split(",", -1)).mapToInt(Integer::parseInt).toArray();
    }

    double[] numbers(String key) {
        return Arrays.stream(text(key).split(",", -1))
                .mapToDouble(Double::parseDouble)
                .toArray();
    }

    /** Returns a value for the height and one for the width. */
    double[] pair(String key) {
        String list = text(key);
        String[] parts = list.split(",", -1);
        if (parts.length != 2) {
            throw new IllegalArgumentException(key + " is '" + list + "'; expected two numbers");
        }
        return Arrays.stream(parts).mapToDouble(Double::parseDouble).toArray();
    }

    void requireAllTaken() {
        if (!remaining.isEmpty()) {
            throw new IllegalArgumentException("unknown parameters " + remaining);
        }
    }
}
