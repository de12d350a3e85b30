/** A Hugging Face model's {@code preprocessor_config.json} as a Gatun recipe. */
module io.gatun.huggingface {
    requires transitive io.gatun.imageio;
    requires tools.jackson.jr.ob;
    requires static org.jspecify;

    exports io.gatun.huggingface;
}
