package io.gatun.huggingface;

import io.gatun.internal.json.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One of transformers' image processors, which is a row of {@code processors.json}. The row has the settings that the
 * processor reads, each with its default, and these keys:
 *
 * <ul>
 *   <li>{@code like}: an earlier row, from which it takes all but {@code models}; the row "" is the plain pipeline
 *   <li>{@code rule}: the {@link Sizes.Rule} that reads its size, and {@code rounding} the way to its {@code size_divisor}
 *   <li>{@code floats}: if it resizes in floats, the {@link Filters.Floats} that says how
 *   <li>{@code stacking}: the {@link Stacking} of its {@code pixel_values}, and {@code gives} each {@link Extra} by name
 *   <li>{@code always}: settings that it takes from here, whatever the config says
 *   <li>{@code ignores}: settings of that earlier row which it does not read
 *   <li>{@code refuses}: switches that it reads and Gatun cannot follow, and {@code requires} those that must be on
 *   <li>{@code aliases}: for a setting with several names, those names; the first that a config has counts
 *   <li>{@code models}: the values of {@code model_type} that imply it
 *   <li>{@code backend}: its one backend, if it lacks the other
 * </ul>
 */
record Processor(String name, Map<Object, @Nullable Object> row) {
    private static final Map<String, Processor> ALL = load();

    private static Map<String, Processor> load() {
        String file = "processors.json";
        Map<String, Processor> all = new TreeMap<>();
        Json.read(Objects.requireNonNull(Processor.class.getResourceAsStream(file)), file)
                .forEach((name, value) -> {
                    Map<?, ?> own = Json.object(value);
                    Map<Object, @Nullable Object> row = new HashMap<>();
                    if (own.get("like") instanceof String like) {
                        row.putAll(Objects.requireNonNull(all.get(like), like).row);
                    }
                    Object inherited = row.get("aliases");
                    row.remove("models");
                    row.putAll(own);
                    // A setting that is always the same has no name in a config.
                    Map<Object, @Nullable Object> aliases = new HashMap<>(Json.object(inherited));
                    aliases.putAll(Json.object(own.get("aliases")));
                    Json.object(own.get("always")).keySet().forEach(setting -> aliases.put(setting, List.of()));
                    row.putAll(Json.object(own.get("always")));
                    row.put("aliases", aliases);
                    Json.list(own.get("ignores")).forEach(row::remove);
                    all.put(name.toString(), new Processor(name.toString(), row));
                });
        all.remove("");
        return all;
    }

    /** Takes a class's name of any age, such as {@code ViTFeatureExtractor} or {@code ViTImageProcessorFast}. */
    static Optional<Processor> named(String type) {
        return Optional.ofNullable(ALL.get(type.replaceFirst("(ImageProcessor|FeatureExtractor)(Fast|Pil)?$", "")));
    }

    static Optional<Processor> ofModel(@Nullable Object modelType) {
        return ALL.values().stream()
                .filter(processor -> processor.list("models").stream().anyMatch(model -> model.equals(modelType)))
                .findFirst();
    }

    static String knownNames() {
        return String.join(", ", ALL.keySet());
    }

    /** Returns the constant that a key of the row names. */
    <E extends Enum<E>> E constant(String key, Class<E> type) {
        return Enum.valueOf(type, String.valueOf(row.get(key)));
    }

    List<?> list(String key) {
        return Json.list(row.get(key));
    }

    /** Returns the names that a setting may have in a config: none if this processor does not read it. */
    List<?> namesOf(String setting) {
        if (Json.object(row.get("aliases")).get(setting) instanceof List<?> names) {
            return names;
        }
        return row.containsKey(setting) || list("refuses").contains(setting) ? List.of(setting) : List.of();
    }
}
