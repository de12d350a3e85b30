module com.example.app {
    requires io.gatun;
    requires io.gatun.huggingface;
    requires io.gatun.imageio;
}
