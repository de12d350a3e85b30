package io.gatun.spark;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import io.gatun.Context;
import io.gatun.Tensor;
import io.gatun.imageio.PictureDecoder;
import io.gatun.onnx.ImageModel;
import io.gatun.onnx.Photos;
import io.gatun.ops.Normalize;
import io.gatun.ops.Ops;
import io.gatun.ops.Preprocess;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import javax.imageio.ImageIO;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/** Rows with pictures and embeddings, good and bad, and what one machine makes of them without Spark. */
final class Samples {
    static final long SEED = 7_2026;
    static final int COUNT = 60;
    static final int PARTITIONS = 4;
    // Twice the bound on normalise's relative error, since both sides of the comparison have it.
    private static final double EMBEDDING_BOUND = 2e-6;
    private static final List<Row> ROWS = rows();

    private Samples() {}

    static SparkSession.Builder session(String master) {
        return SparkSession.builder()
                .master(master)
                .config("spark.ui.enabled", false)
                .config("spark.master.rest.enabled", false)
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.driver.bindAddress", "127.0.0.1")
                .config("spark.sql.warehouse.dir", "target/warehouse")
                // Several batches to a partition.
                .config("spark.gatun.batchBytes", 4 << 20);
    }

    private static Dataset<Row> table(SparkSession spark) {
        return spark.createDataFrame(
                JavaSparkContext.fromSparkContext(spark.sparkContext()).parallelize(ROWS, PARTITIONS),
                StructType.fromDDL("id int, content binary, embedding array<float>"));
    }

    static Dataset<Row> transformed(SparkSession spark) {
        Dataset<Row> rows = Transforms.preprocess(table(spark), "content", "pixels", "reason", Preprocess.clip());
        return Transforms.normalize(rows, "embedding", "unit");
    }

    static void assertMatchOneMachine(List<Row> actual) {
        assertEquals(COUNT, actual.size());
        try (Context context = Context.open()) {
            for (int id = 0; id < COUNT; id++) {
                Row row = actual.get(id);
                String where = "row " + id + ", seed " + SEED;
                assertEquals(id, row.<Integer>getAs("id"), where);
                assertPicture(context, ROWS.get(id).getAs(1), row, where);
                assertEmbedding(context, ROWS.get(id).getAs(2), row, where);
            }
        }
    }

    /** Embeds the rows with a model of mean colours, and compares them with one machine's. */
    static void assertEmbedsAsOneMachine(SparkSession spark, String modelName, Path model) throws IOException {
        List<Row> actual = Transforms.embed(table(spark), "content", "vector", "reason", modelName)
                .collectAsList();
        assertEquals(COUNT, actual.size());
        try (Context context = Context.open();
                ImageModel alone = ImageModel.load(context, model)) {
            for (int id = 0; id < COUNT; id++) {
                byte[] contents = ROWS.get(id).getAs(1);
                float[] vector = null;
                String reason = null;
                try {
                    vector = contents == null
                            ? null
                            : alone.embed(Photos.ofBytes(List.of(contents))).toFloatArray();
                } catch (IOException e) {
                    reason = e.getCause().getMessage();
                }
                assertArrayEquals(vector, floats(actual.get(id), "vector"), 1e-6f, "row " + id);
                assertEquals(reason, actual.get(id).getAs("reason"), "row " + id);
            }
        }
    }

    static byte[] picture(Random random, String format, int width, int height) {
        BufferedImage image = new BufferedImage(width, height, BufferedImage.TYPE_INT_RGB);
        image.setRGB(0, 0, width, height, random.ints((long) width * height).toArray(), 0, width);
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        try {
            ImageIO.write(image, format, file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return file.toByteArray();
    }

    static float[] floats(Row row, String column) {
        if (row.getAs(column) == null) {
            return null;
        }
        List<Float> list = row.getList(row.fieldIndex(column));
        float[] values = new float[list.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = list.get(i);
        }
        return values;
    }

    private static void assertPicture(Context context, byte[] contents, Row row, String where) {
        float[] pixels = null;
        String reason = null;
        if (contents != null) {
            try (Tensor picture = new PictureDecoder().decode(contents).toTensor(context);
                    Tensor batch = Ops.preprocess(picture, Preprocess.clip())) {
                pixels = batch.toFloatArray();
            } catch (IOException e) {
                reason = e.getMessage();
            }
        }
        assertArrayEquals(contents, row.<byte[]>getAs("content"), where);
        assertArrayEquals(pixels, floats(row, "pixels"), where);
        assertEquals(reason, row.getAs("reason"), where);
    }

    private static void assertEmbedding(Context context, float[] embedding, Row row, String where) {
        float[] actual = floats(row, "unit");
        assertArrayEquals(embedding, floats(row, "embedding"), where);
        if (embedding == null) {
            assertNull(actual, where);
            return;
        }
        try (Tensor vector = context.tensor(embedding, embedding.length);
                Tensor unit = Ops.normalize(vector, Normalize.over(0))) {
            float[] expected = unit.toFloatArray();
            assertEquals(expected.length, actual.length, where);
            for (int i = 0; i < expected.length; i++) {
                assertEquals(expected[i], actual[i], EMBEDDING_BOUND * Math.abs(expected[i]), where);
            }
        }
    }

    private static List<Row> rows() {
        Random random = new Random(SEED);
        List<Row> rows = new ArrayList<>();
        for (int id = 0; id < COUNT; id++) {
            byte[] file = picture(random, id % 2 == 0 ? "jpeg" : "png", random.nextInt(8, 320), random.nextInt(8, 320));
            byte[] contents = switch (id % 13) {
                case 3 -> null;
                case 5 -> Arrays.copyOf(file, file.length / 2);
                case 8 -> new byte[0];
                default -> file;
            };
            float[] embedding = new float[id == 20 ? 0 : id % 5 == 0 ? 385 : 384];
            double magnitude = id == 21 ? 0 : Math.pow(10, random.nextInt(-30, 30));
            for (int i = 0; i < embedding.length; i++) {
                embedding[i] = (float) (magnitude * random.nextGaussian());
            }
            rows.add(RowFactory.create(id, contents, id % 7 == 2 ? null : embedding));
        }
        return rows;
    }
}
