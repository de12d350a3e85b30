package com.example.app;

import io.gatun.Context;
import io.gatun.Tensor;
import io.gatun.huggingface.ImageProcessor;
import io.gatun.imageio.PictureDecoder;
import io.gatun.ops.Axes;
import io.gatun.ops.Ops;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import javax.imageio.ImageIO;

/** Uses what repackaging could lose: the native library, a kernel's source, ImageIO's plug-ins and the table of processors. */
public final class Main {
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
            System.out.println(
                    "webp " + ImageIO.getImageReadersByFormatName("webp").hasNext());
            ImageProcessor processor = ImageProcessor.parse("{\"image_processor_type\": \"ViTImageProcessor\"}");
            System.out.println("recipe " + Arrays.toString(processor.recipe().shape(1)));
        }
    }
}
