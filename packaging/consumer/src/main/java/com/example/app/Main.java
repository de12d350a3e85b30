package com.example.app;

import io.gatun.Context;
import io.gatun.Tensor;
import io.gatun.huggingface.ImageProcessor;
import io.gatun.imageio.PictureDecoder;
import io.gatun.imageio.Pictures;
import io.gatun.ops.Axes;
import io.gatun.ops.Ops;
import io.gatun.ops.Preprocess;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import javax.imageio.ImageIO;

/** Uses what repackaging could lose: the native libraries, a kernel's source, another module's codec and the table of processors. */
public final class Main {
    private static final String AVIF = """
            AAAAIGZ0eXBhdmlmAAAAAGF2aWZtaWYxbWlhZk1BMUIAAADrbWV0YQAAAAAAAAAhaGRscgAAAAAAAAAAcGljdAAAAAAAAAAAAAAAAAAA
            AAAOcGl0bQAAAAAAAQAAAB5pbG9jAAAAAEQAAAEAAQAAAAEAAAETAAAAIwAAAChpaW5mAAAAAAABAAAAGmluZmUCAAAAAAEAAGF2MDFD
            b2xvcgAAAABqaXBycAAAAEtpcGNvAAAAFGlzcGUAAAAAAAAACAAAAAgAAAAQcGl4aQAAAAADCAgIAAAADGF2MUOBAAwAAAAAE2NvbHJu
            Y2x4AAEADQAGgAAAABdpcG1hAAAAAAAAAAEAAQQBAoMEAAAAK21kYXQSAAoIGAi/aICGg0IyFR7Hh4VZ3///4sAAAJA1jjxQeip5yA==
            """;

    private Main() {}

    public static void main(String[] arguments) throws IOException {
        ByteArrayOutputStream jpeg = new ByteArrayOutputStream();
        ImageIO.write(new BufferedImage(3, 2, BufferedImage.TYPE_INT_RGB), "jpeg", jpeg);
        try (Context context = Context.open();
                Tensor x = context.tensor(new float[] {3, 4, 5, 12}, 2, 2);
                Tensor lengths = Ops.length(x, Axes.of(1));
                Tensor picture = new PictureDecoder().decode(jpeg.toByteArray()).toTensor(context)) {
            System.out.println("lengths " + Arrays.toString(lengths.toFloatArray()));
            System.out.println("picture " + Arrays.toString(picture.shape()));
            byte[] webP = Base64.getDecoder().decode("UklGRhoAAABXRUJQVlA4TA4AAAAvBMAAAAcQEf0PRET/Aw==");
            try (Tensor batch = Pictures.preprocessBytes(context, List.of(webP), Preprocess.stretch(2, 4))) {
                System.out.println("webp " + Arrays.toString(batch.shape()));
            }
            System.out.println("avif "
                    + new PictureDecoder()
                            .decode(Base64.getMimeDecoder().decode(AVIF))
                            .width());
            ImageProcessor processor = ImageProcessor.parse("{\"image_processor_type\": \"ViTImageProcessor\"}");
            System.out.println("recipe " + Arrays.toString(processor.recipe().shape(1)));
        }
    }
}
