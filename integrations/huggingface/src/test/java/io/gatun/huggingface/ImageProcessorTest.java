package io.gatun.huggingface;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.gatun.Access;
import io.gatun.Context;
import io.gatun.DType;
import io.gatun.Device;
import io.gatun.Mapping;
import io.gatun.Tensor;
import io.gatun.huggingface.ImageProcessor.Backend;
import io.gatun.imageio.Pictures;
import io.gatun.ops.Ops;
import io.gatun.ops.Preprocess;
import io.gatun.ops.Preprocess.Size;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Configs are written with single quotes. The expected sizes and values are those of transformers 5.17. */
class ImageProcessorTest {
    @TempDir
    Path folder;

    /** The picture has 427 rows and 640 columns, and the values are those of level 200 in the first and last channels. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            ViT             | [1, 3, 224, 224]   |  224 |  224 | 0.5686 | 0.5686
            DeiT            | [1, 3, 224, 224]   |  256 |  256 | 0.5686 | 0.5686
            Beit            | [1, 3, 224, 224]   |  224 |  224 | 0.5686 | 0.5686
            Siglip          | [1, 3, 224, 224]   |  224 |  224 | 0.5686 | 0.5686
            Gemma3          | [1, 3, 224, 224]   |  224 |  224 | 0.5686 | 0.5686
            Sam3            | [1, 3, 1008, 1008] | 1008 | 1008 | 0.5686 | 0.5686
            Tipsv2          | [1, 3, 448, 448]   |  448 |  448 | 0.7843 | 0.7843
            Tipsv2Dpt       | [1, 3, 448, 448]   |  448 |  448 | 0.7843 | 0.7843
            PI0             | [1, 3, 224, 224]   |  149 |  224 | 0.5686 | 0.5686
            MobileNetV1     | [1, 3, 224, 224]   |  256 |  383 | 0.5686 | 0.5686
            MobileNetV2     | [1, 3, 224, 224]   |  256 |  383 | 0.5686 | 0.5686
            MobileViT       | [1, 3, 256, 256]   |  224 |  335 | 0.7843 | 0.7843
            ConvNext        | [1, 3, 384, 384]   |  384 |  384 | 0.5686 | 0.5686
            DPT             | [1, 3, 384, 384]   |  384 |  384 | 0.5686 | 0.5686
            Blip            | [1, 3, 384, 384]   |  384 |  384 | 1.1274 | 1.3638
            PPChart2Table   | [1, 3, 1024, 1024] | 1024 | 1024 | 1.1274 | 1.3638
            OwlViT          | [1, 3, 768, 768]   |  768 |  768 | 1.1274 | 1.3638
            Bit             | [1, 3, 224, 224]   |  224 |  335 | 1.1274 | 1.3638
            CLIP            | [1, 3, 224, 224]   |  224 |  335 | 1.1274 | 1.3638
            ChineseCLIP     | [1, 3, 224, 224]   |  224 |  335 | 1.1274 | 1.3638
            Llava           | [1, 3, 224, 224]   |  224 |  335 | 1.1274 | 1.3638
            Qwen2VL         | [1380, 1176]       |  420 |  644 | 1.1274 | 1.3638
            Pvt             | [1, 3, 224, 224]   |  224 |  224 | 1.3070 | 1.6814
            Segformer       | [1, 3, 512, 512]   |  512 |  512 | 1.3070 | 1.6814
            Sam             | [1, 3, 1024, 1024] |  683 | 1024 | 1.3070 | 1.6814
            Sam2            | [1, 3, 1024, 1024] | 1024 | 1024 | 1.3070 | 1.6814
            RTDetr          | [1, 3, 640, 640]   |  640 |  640 | 0.7843 | 0.7843
            Detr            | [1, 3, 800, 1199]  |  800 | 1199 | 1.3070 | 1.6814
            ConditionalDetr | [1, 3, 800, 1199]  |  800 | 1199 | 1.3070 | 1.6814
            DeformableDetr  | [1, 3, 800, 1199]  |  800 | 1199 | 1.3070 | 1.6814
            GroundingDino   | [1, 3, 800, 1199]  |  800 | 1199 | 1.3070 | 1.6814
            """)
    void eachProcessorHasTransformersDefaults(
            String name, String shape, int height, int width, float first, float last) {
        Preprocess recipe = parse(name, "").recipe();
        assertEquals(shape, Arrays.toString(recipe.shape(List.of(new Size(427, 640)))));
        assertEquals(new Size(height, width), recipe.resized(427, 640));
        try (Context context = builtIn()) {
            float[] values = Ops.preprocess(List.of(flat(context, 427, 640)), recipe.frame(28, 28))
                    .toFloatArray();
            assertEquals(first, values[0], 1e-4);
            assertEquals(last, values[values.length - 1], 1e-4);
        }
    }

    @Test
    void theCropRoundsDownWhereTorchvisionsRoundsToEven() {
        for (Backend backend : Backend.values()) {
            Preprocess recipe =
                    ImageProcessor.parse(config("CLIP", ""), backend).recipe();
            assertEquals(-55, recipe.placement(427, 640).offsetX());
        }
        assertEquals(-56, Preprocess.clip().placement(427, 640).offsetX());
    }

    @Test
    void theBackendsPutTheOddPixelOfAMarginOnOppositeSides() {
        String config = config("CLIP", "'size': 5, 'crop_size': 8");
        assertEquals(1, ImageProcessor.parse(config).recipe().placement(5, 5).offsetX());
        assertEquals(
                2,
                ImageProcessor.parse(config, Backend.PIL)
                        .recipe()
                        .placement(5, 5)
                        .offsetX());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            CLIP      | 'size': 36, 'crop_size': 32            | 'size': {'shortest_edge': 36}, 'crop_size': [32, 32]
            CLIP      | 'size': 36, 'default_to_square': true  | 'size': {'height': 36, 'width': 36.0}
            CLIP      | 'use_square_size': true                | 'size': [224, 224], 'resample': 3.0
            CLIP      | 'do_center_crop': null                 | 'do_center_crop': false
            CLIP      | 'resample': null, 'image_mean': null   | 'do_pad': true, 'fps': NaN, 'crop_pct': 0.5
            ViT       | 'size': 32, 'image_std': 2             | 'size': [32, 32], 'image_std': [2, 2, 2]
            ViT       | 'size': 1, 'size': 32                  | 'size': {'height': 32, 'width': 32, 'longest_edge': null}
            Segformer | 'do_center_crop': true, 'crop_size': 8 | 'do_reduce_labels': true
            OwlViT    | 'rescale': false                       | 'do_rescale': false
            Detr      | 'size': 80, 'max_size': 99             | 'size': {'shortest_edge': 80, 'longest_edge': 99}
            Detr      | 'size': 800                            | 'max_size': 5
            Detr      | 'pad_and_return_pixel_mask': false     | 'do_pad': false
            Qwen2VL   | 'min_pixels': 99, 'max_pixels': 9999   | 'size': {'shortest_edge': 99, 'longest_edge': 9999}
            Qwen2VL   | 'min_pixels': 99, 'max_pixels': 9999   | 'size': {'min_pixels': 99, 'max_pixels': 5}, 'max_pixels': 9999
            """)
    void spellingsOfOneSettingGiveOneRecipe(String name, String one, String other) {
        assertEquals(parse(name, other).recipe(), parse(name, one).recipe());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            ConvNext | 'size': 224, 'crop_pct': 0.9                                | 248 | 371 | 224 | 224
            DPT      | 'size': 518, 'keep_aspect_ratio': true, 'ensure_multiple_of': 14 | 350 | 518 | 350 | 518
            DPT      | 'do_resize': false, 'do_pad': true, 'size_divisor': 14      | 427 | 640 | 434 | 644
            RTDetr   | 'size': {'max_height': 99, 'max_width': 99}, 'do_pad': true, 'pad_size': 99 | 66 | 99 | 99 | 99
            Sam      | 'pad_size': null                                            | 683 | 1024 | 683 | 1024
            Detr     | 'size': 800, 'max_size': 1000                               | 667 | 1000 | 667 | 1000
            """)
    void settingsDecideTheSizes(String name, String settings, int height, int width, int rows, int columns) {
        Preprocess recipe = parse(name, settings).recipe();
        assertEquals(new Size(height, width), recipe.resized(427, 640));
        assertArrayEquals(new long[] {1, 3, rows, columns}, recipe.shape(List.of(new Size(427, 640))));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            Fuyu      | 'size': 336                                | image_processor_type is 'FuyuImageProcessor'
            LlavaNext | 'size': 336                                | crop_size is 224
            LlavaNext | 'image_grid_pinpoints': [[224, 300]]       | image_grid_pinpoints is [[224,300]]
            Donut     | 'do_thumbnail': false                      | do_thumbnail is false
            Owlv2     | 'do_pad': false                            | do_pad is false
            CLIP      | 'auto_map': {'AutoImageProcessor': 'a.B'}  | auto_map gives the processor as 'a.B'
            Gemma3    | 'do_pan_and_scan': true                    | pan_and_scan_min_crop_size is null
            Llava     | 'do_pad': true, 'crop_size': 300           | crop_size is 300
            DPT       | 'do_center_crop': true                     | do_center_crop is true
            ConvNext  | 'size': 64, 'do_center_crop': true, 'crop_size': 8 | do_center_crop is true
            ConvNext  | 'size': 64, 'crop_pct': 0                  | crop_pct is 0
            ConvNext  | 'size': [64, 64]                           | size is [64,64]
            CLIP      | 'use_square_size': true, 'size': 336       | use_square_size is true
            CLIP      | 'do_pad': true, 'pad_size': 300            | pad_size is 300
            Sam       | 'pad_size': 512                            | pad_size is 512
            RTDetr    | 'size': 640                                | size is 640
            ViT       | 'size': {'longest_edge': 8}                | size is {'longest_edge':8}
            ViT       | 'size': 22.4                               | size is 22.4
            ViT       | 'size': 4294967520                         | size is 4294967520
            ViT       | 'size': '224'                              | size is '224'
            ViT       | 'do_center_crop': true                     | crop_size is null
            ViT       | 'resample': 4                              | resample is 4
            ViT       | 'do_resize': 'false'                       | do_resize is 'false'
            ViT       | 'image_mean': [0.5]                        | image_mean is [0.5]
            ViT       | 'image_std': [1, 0, 1]                     | image_std is [1,0,1]
            ViT       | 'rescale_factor': NaN                      | rescale_factor is
            Qwen2VL   | 'max_pixels': 5                            | max_pixels is 5
            """)
    void whatCannotBeFollowedIsRefusedByName(String name, String settings, String cause) {
        assertRefused(json(cause), () -> parse(name, settings));
    }

    @Test
    void textThatIsNoConfigIsRefused() {
        assertRefused("at line 2", () -> ImageProcessor.parse("{\n\"size\": }"));
        assertRefused("no image_processor_type", () -> ImageProcessor.parse("{}"));
        for (String text : List.of("", "null", "[]", config("ViT", "") + "{}")) {
            assertRefused("one JSON object", () -> ImageProcessor.parse(text));
        }
    }

    @Test
    void aConfigPastTheLimitsIsRefused() {
        String many = "'a': [" + "{},".repeat(10_000_000) + "{}]";
        assertRefused("too large or too deep", () -> ImageProcessor.read(write("many.json", config("ViT", many))));
        assertRefused("too large or too deep", () -> parse("ViT", "'a': " + "[".repeat(100_000)));
    }

    @Test
    void everyAgeOfNameAndFileLoads() throws IOException {
        Preprocess vit = parse("ViT", "").recipe();
        for (String text : List.of(
                "{'feature_extractor_type': 'ViTFeatureExtractor', 'image_processor_type': null}",
                "{'image_processor_type': 'ViTFeatureExtractor'}",
                "\uFEFF{'image_processor_type': 'ViTImageProcessorFast'}\r\n",
                "{'image_processor': {'image_processor_type': 'ViTImageProcessor'}, 'video_processor': {'size': 1}}")) {
            assertEquals(vit, ImageProcessor.parse(json(text)).recipe());
        }
        Path wide = Files.writeString(folder.resolve("wide.json"), config("ViT", ""), UTF_16);
        assertEquals(vit, ImageProcessor.read(wide).recipe());
    }

    @Test
    void aFolderIsSearchedAsTransformersDoes() throws IOException {
        String missing = assertThrows(NoSuchFileException.class, () -> ImageProcessor.read(folder))
                .getMessage();
        assertTrue(missing.contains("looked for preprocessor_config.json"), missing);
        write("config.json", "{'architecture': 'resnet18', 'pretrained_cfg': {'interpolation': 'bilinear'}}");
        assertEquals(Preprocess.imagenet(), ImageProcessor.read(folder).recipe());
        write("open_clip_config.json", "{'model_cfg': {'vision_cfg': {'image_size': 224}}}");
        assertEquals(Preprocess.clip(), ImageProcessor.read(folder).recipe());
        Files.delete(folder.resolve("config.json"));
        write("preprocessor_config.json", "{'size': 32}");
        Path nesting = write("processor_config.json", "{'processor_class': 'Other'}");
        assertRefused("no image_processor_type", () -> ImageProcessor.read(folder));
        write("config.json", "{'model_type': 'bert'}");
        assertRefused("model_type \"bert\"", () -> ImageProcessor.read(folder));
        write("config.json", "{'model_type': 'resnet'}");
        assertEquals(
                parse("ConvNext", "'size': 32").recipe(),
                ImageProcessor.read(folder).recipe());
        assertRefused("no image_processor_type", () -> ImageProcessor.read(nesting));
        write("processor_config.json", "{'image_processor': " + config("Blip", "") + "}");
        assertEquals(parse("Blip", "").recipe(), ImageProcessor.read(folder).recipe());
    }

    @Test
    void theMaskMarksWhatIsNotPadding() {
        ImageProcessor detr = parse("Detr", "'size': 2");
        assertEquals(List.of("pixel_values", "pixel_mask"), detr.inputNames());
        try (Context context = builtIn()) {
            List<Tensor> pictures = List.of(flat(context, 4, 6), flat(context, 6, 4));
            Tensor mask = detr.pixelMask(pictures);
            assertArrayEquals(new long[] {2, 3, 3}, mask.shape());
            long[] expected = {1, 1, 1, 1, 1, 1, 0, 0, 0, 1, 1, 0, 1, 1, 0, 1, 1, 0};
            assertArrayEquals(expected, mask.toLongArray());
            float[] values = Ops.preprocess(pictures, detr.recipe()).toFloatArray();
            for (int i = 0; i < values.length; i++) {
                assertEquals(expected[i / 27 * 9 + i % 9] == 0, values[i] == 0, "element " + i);
            }
            assertRefused("HWC pictures", () -> detr.pixelMask(List.of(context.allocate(DType.U8, 3, 9, 9))));
            assertRefused("HWC pictures", () -> detr.pixelMask(List.of()));
            assertThrows(IllegalStateException.class, () -> parse("RTDetr", "").pixelMask(pictures));
        }
    }

    @Test
    void theGridCountsEachPicturesPatches() {
        ImageProcessor qwen = parse("Qwen2VL", "");
        assertEquals(List.of("pixel_values", "image_grid_thw"), qwen.inputNames());
        try (Context context = builtIn()) {
            List<Tensor> pictures = List.of(flat(context, 427, 640), flat(context, 20, 10));
            Tensor grid = qwen.imageGridThw(pictures);
            assertArrayEquals(new long[] {2, 3}, grid.shape());
            assertArrayEquals(new long[] {1, 30, 46, 1, 6, 4}, grid.toLongArray());
            assertEquals(
                    30 * 46 + 6 * 4, Ops.preprocess(pictures, qwen.recipe()).size(0));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            LlavaOnevision | 'size': 384   | {pixel_values=[2, 5, 3, 384, 384], image_sizes=[2, 2], batch_num_images=[2]}
            Mllama         | 'size': 32    | {pixel_values=[1, 2, 4, 3, 32, 32], aspect_ratio_ids=[1, 2], aspect_ratio_mask=[1, 2, 4], num_tiles=[1, 2]}
            SmolVLM        | 'do_pad': false | {pixel_values=[1, 22, 3, 364, 364]}
            Siglip2        | 'patch_size': 8 | {pixel_values=[2, 256, 192], pixel_attention_mask=[2, 256], spatial_shapes=[2, 2]}
            Owlv2          | 'size': 32    | {pixel_values=[2, 3, 32, 32]}
            Donut          | 'size': [32, 48], 'do_align_long_axis': true | {pixel_values=[2, 3, 48, 32]}
            Sam            | 'do_pad': true | {pixel_values=[2, 3, 1024, 1024], original_sizes=[2, 2], reshaped_input_sizes=[2, 2]}
            """)
    void filesGiveWhatTheirPicturesGiveAndClosingFreesAll(String name, String settings, String shapes)
            throws IOException {
        ImageProcessor processor = parse(name, settings);
        List<Path> files = List.of(picture(427, 640, 255), picture(50, 20, 255));
        try (Context context = builtIn()) {
            try (Tensor first = Pictures.read(context, files.getFirst());
                    Tensor second = Pictures.read(context, files.getLast());
                    ModelInputs expected = processor.process(List.of(first, second));
                    ModelInputs actual = processor.process(context, files)) {
                Map<String, String> found = new LinkedHashMap<>();
                actual.asMap().forEach((input, tensor) -> {
                    found.put(input, Arrays.toString(tensor.shape()));
                    try (Mapping one = expected.get(input).map(Access.READ);
                            Mapping other = tensor.map(Access.READ)) {
                        assertEquals(-1, one.segment().mismatch(other.segment()), input);
                    }
                });
                assertEquals(shapes, found.toString());
                assertRefused("gives [pixel_values", () -> actual.get("input_ids"));
            }
            List<Path> withBad = List.of(files.getFirst(), write("bad.png", ""));
            assertTrue(assertThrows(IOException.class, () -> processor.process(context, withBad))
                    .getMessage()
                    .startsWith("picture 1"));
            assertEquals(0, context.memory().liveBytes());
        }
    }

    @Test
    void aClearFileIsWhiteOnlyWhereTheProcessorBlends() throws IOException {
        List<Path> clear = List.of(picture(4, 4, 0));
        ImageProcessor mllama = parse("Mllama", "'size': 4, 'max_image_tiles': 1");
        try (Context context = builtIn()) {
            assertEquals(1, mllama.process(context, clear).get("pixel_values").toFloatArray()[0]);
            assertEquals(
                    -1,
                    mllama.with("do_convert_rgb", false)
                            .process(context, clear)
                            .get("pixel_values")
                            .toFloatArray()[0]);
        }
        assertThrows(IllegalStateException.class, mllama::recipe);
        assertRefused("no setting max_tiles", () -> mllama.with("max_tiles", 2));
    }

    /** A PNG file of noise whose first pixel is black. */
    private Path picture(int height, int width, int alpha) throws IOException {
        BufferedImage image = new BufferedImage(width, height, BufferedImage.TYPE_INT_ARGB);
        image.setRGB(
                0,
                0,
                width,
                height,
                IntStream.range(0, height * width)
                        .map(i -> alpha << 24 | (i * i * 7919) >>> 8)
                        .toArray(),
                0,
                width);
        Path file = folder.resolve(height + ".png");
        ImageIO.write(image, "png", file.toFile());
        return file;
    }

    private static Context builtIn() {
        return Context.open(Device.builtIn());
    }

    private static Tensor flat(Context context, int height, int width) {
        byte[] levels = new byte[height * width * 3];
        Arrays.fill(levels, (byte) 200);
        return context.tensor(levels, height, width, 3);
    }

    private Path write(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), json(text));
    }

    private static ImageProcessor parse(String name, String settings) {
        return ImageProcessor.parse(config(name, settings));
    }

    private static String config(String name, String settings) {
        return json("{'image_processor_type': '" + name + "ImageProcessor'" + (settings.isEmpty() ? "" : ", ")
                + settings + "}");
    }

    private static String json(String text) {
        return text.replace('\'', '"');
    }

    private static void assertRefused(String cause, Executable call) {
        String message = assertThrows(IllegalArgumentException.class, call).getMessage();
        assertTrue(message.contains(cause), message);
    }
}
