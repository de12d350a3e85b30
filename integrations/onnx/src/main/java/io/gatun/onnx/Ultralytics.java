package io.gatun.onnx;

import io.gatun.ops.Preprocess;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What Ultralytics' exporter stores in a model's metadata, as Python prints it. */
record Ultralytics(Map<String, String> metadata) {
    private static final Pattern SIZE = Pattern.compile("[\\[(]([1-9]\\d{0,5}), ([1-9]\\d{0,5})[\\])]");
    private static final Pattern NAME =
            Pattern.compile("(\\d+): (?:'((?:[^'\\\\]|\\\\.)*+)'|\"((?:[^\"\\\\]|\\\\.)*+)\")");
    private static final Pattern ESCAPE = Pattern.compile("\\\\(?:x(\\p{XDigit}{2})|u(\\p{XDigit}{4})|(.))");

    boolean isPresent() {
        return metadata.containsKey("task") && metadata.containsKey("imgsz") && metadata.containsKey("names");
    }

    String task() {
        return isPresent() ? metadata.getOrDefault("task", "") : "";
    }

    /** Whether the model gives finished boxes, and needs no suppression. */
    boolean isEndToEnd() {
        return "True".equals(metadata.get("end2end"))
                || metadata.getOrDefault("args", "").contains("'nms': True");
    }

    Preprocess recipe() {
        Matcher size = SIZE.matcher(metadata.getOrDefault("imgsz", ""));
        if (!size.matches() || (metadata.get("head") + metadata.get("description")).matches("(?is).*rt-?detr.*")) {
            throw new IllegalArgumentException(
                    "the model's metadata has the imgsz " + metadata.get("imgsz") + " and the description "
                            + metadata.get("description") + "; expected a YOLO model's, with a height and a width");
        }
        int height = Integer.parseInt(size.group(1));
        int width = Integer.parseInt(size.group(2));
        if (!task().equals("classify")) {
            return Preprocess.yolo(height, width);
        }
        return height == width ? Preprocess.centerCrop(height, height, width) : Preprocess.stretch(height, width);
    }

    /** By each class's number in digits. */
    Map<String, String> names() {
        Map<String, String> names = new HashMap<>();
        NAME.matcher(metadata.getOrDefault("names", ""))
                .results()
                .forEach(entry -> names.put(
                        entry.group(1),
                        ESCAPE.matcher(entry.group(2) != null ? entry.group(2) : entry.group(3))
                                .replaceAll(escape -> Matcher.quoteReplacement(unescaped(escape)))));
        return names;
    }

    private static String unescaped(MatchResult escape) {
        if (escape.group(3) == null) {
            return Character.toString(Integer.parseInt(escape.group().substring(2), 16));
        }
        return escape.group(3).matches("[ntr]") ? escape.group().translateEscapes() : escape.group(3);
    }
}
