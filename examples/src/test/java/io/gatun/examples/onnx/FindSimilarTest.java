package io.gatun.examples.onnx;

import static org.junit.jupiter.api.Assertions.assertEquals;

import ai.onnx.proto.OnnxMl.TensorProto.DataType;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtSession;
import io.gatun.Context;
import io.gatun.Device;
import io.gatun.imageio.Pictures;
import io.gatun.tools.onnx.OnnxGraph;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FindSimilarTest {
    @Test
    void aModelOfMeanColoursFindsTheNearestShades(@TempDir Path folder) throws IOException, OrtException {
        OnnxGraph graph = new OnnxGraph();
        String colour =
                graph.node("GlobalAveragePool", graph.input("image", DataType.FLOAT, OnnxGraph.ANY, 3, 224, 224));
        byte[] meanColour = graph.model(colour, DataType.FLOAT, OnnxGraph.ANY, 3, 1, 1);
        try (Context context = Context.open(Device.builtIn());
                OrtSession model = OrtEnvironment.getEnvironment().createSession(meanColour)) {
            List<Path> photos = new ArrayList<>();
            for (int i = 0; i < 20; i++) {
                photos.add(folder.resolve(i + ".png"));
                Pictures.writePng(context.tensor(new byte[] {(byte) (12 * i), 0, 0}, 1, 1, 3), photos.getLast());
            }
            List<String> lines = FindSimilar.find(context, model, photos.get(19), photos);
            assertEquals("1.000 " + photos.get(19), lines.getFirst());
            assertEquals(
                    photos.subList(15, 20).reversed(),
                    lines.stream().map(line -> Path.of(line.substring(6))).toList());
            assertEquals(
                    2,
                    FindSimilar.find(context, model, photos.get(0), photos.subList(0, 2))
                            .size());
        }
    }
}
