package io.gatun.examples.onnx;

import ai.djl.huggingface.tokenizers.Encoding;
import ai.djl.huggingface.tokenizers.HuggingFaceTokenizer;
import io.gatun.Context;
import io.gatun.Tensor;
import io.gatun.TensorScope;
import io.gatun.onnx.Model;
import io.gatun.ops.Normalize;
import io.gatun.ops.Ops;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Function;

/** Prints a unit vector for each sentence. It takes a folder such as Xenova/all-MiniLM-L6-v2, and then the sentences. */
public final class EmbedText {
    private EmbedText() {}

    public static void main(String[] arguments) throws IOException {
        if (arguments.length < 2) {
            System.err.println("Usage: EmbedText MODEL_FOLDER SENTENCE...");
            System.exit(2);
        }
        // Otherwise the tokenizer's library asks the network where it runs, and reports its use.
        System.setProperty("ai.djl.offline", "true");
        System.setProperty("OPT_OUT_TRACKING", "true");
        Path folder = Path.of(arguments[0]);
        try (HuggingFaceTokenizer tokenizer =
                        HuggingFaceTokenizer.newInstance(folder.resolve("tokenizer.json"), Map.of("padding", "true"));
                Context context = Context.open();
                Model model = Model.load(context, folder.resolve("onnx/model.onnx"));
                TensorScope _ = TensorScope.open()) {
            Encoding[] sentences = tokenizer.batchEncode(Arrays.copyOfRange(arguments, 1, arguments.length));
            Tensor mask = rows(context, sentences, Encoding::getAttentionMask);
            Tensor tokens = model.run(Map.of(
                            "input_ids", rows(context, sentences, Encoding::getIds),
                            "token_type_ids", rows(context, sentences, Encoding::getTypeIds),
                            "attention_mask", mask))
                    .get("last_hidden_state");
            Tensor vectors = Ops.pool(tokens, mask, Normalize.over(-1));
            for (int row = 0; row < sentences.length; row++) {
                System.out.println(
                        Arrays.toString(vectors.slice(0, row, row + 1L).toFloatArray()));
            }
        }
    }

    private static Tensor rows(Context context, Encoding[] sentences, Function<Encoding, long[]> row) {
        long[] all =
                Arrays.stream(sentences).map(row).flatMapToLong(Arrays::stream).toArray();
        return context.tensor(all, sentences.length, all.length / sentences.length);
    }
}
