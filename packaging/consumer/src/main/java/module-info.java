module com.example.app {
    requires io.gatun;
    requires io.gatun.imageio;
}
