package io.gatun.spark;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.gatun.Context;
import io.gatun.DType;
import io.gatun.Tensor;
import io.gatun.imageio.PictureDecoder;
import io.gatun.ops.Ops;
import io.gatun.ops.Preprocess;
import io.gatun.ops.SizeRule;
import io.gatun.tools.onnx.TinyModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.spark.SparkException;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

class LocalTest {
    private static final Preprocess SMALL = Preprocess.stretch(2, 3);
    private static SparkSession spark;

    @BeforeAll
    static void start() {
        spark = Samples.session("local[2]").getOrCreate();
    }

    @AfterAll
    static void stop() {
        spark.stop();
    }

    @Test
    void matchesOneMachine() {
        Samples.assertMatchOneMachine(Samples.transformed(spark).collectAsList());
        assertEquals(0, ExecutorContexts.forTask().memory().liveBytes());
    }

    @Test
    void embedsWithOneModelForAllTasks(@TempDir Path model) throws IOException {
        new TinyModel().means("image_embeds").tokens("tokens").save(model, "");
        Samples.assertEmbedsAsOneMachine(spark, model.toString(), model);

        SparkSession stated = spark.newSession();
        stated.conf().set("spark.gatun.output", "tokens");
        stated.conf().set("spark.gatun.pooling", "token_mean");
        Samples.assertEmbedsAsOneMachine(stated, model.toString(), model);

        Files.delete(model.resolve("model.onnx"));
        Dataset<Row> rows = Samples.transformed(spark).select("content");
        assertEquals(
                3,
                Samples.floats(
                                Transforms.embed(rows, "content", "v", "reason", model.toString())
                                        .first(),
                                "v")
                        .length);
    }

    @Test
    void readsAFolderOfFilesAndWritesParquet(@TempDir Path folder) throws IOException {
        Random random = new Random(Samples.SEED);
        Files.write(folder.resolve("a.png"), Samples.picture(random, "png", 10, 10));
        Files.write(folder.resolve("b.png"), Samples.picture(random, "png", 11, 10));
        Files.writeString(folder.resolve("c.jpg"), "<html>This page was not found.</html>");
        SparkSession limited = spark.newSession();
        limited.conf().set("spark.gatun.maxPixels", 100);
        Dataset<Row> files = limited.read().format("binaryFile").load(folder.toString());
        String table = folder.resolve("table").toString();

        Transforms.preprocess(files, "content", "pixels", "reason", SMALL.dtype(DType.F16))
                .write()
                .parquet(table);

        List<Row> rows = spark.read().parquet(table).orderBy("path").collectAsList();
        assertEquals(18, Samples.floats(rows.get(0), "pixels").length);
        assertEquals(
                "declares 11 x 10 = 110 pixels; the limit is 100", rows.get(1).getAs("reason"));
        assertTrue(rows.get(2).<String>getAs("reason").startsWith("the format is HTML"));
    }

    @Test
    void eachRowHasItsOwnShapeWhereThatDependsOnThePicture() throws IOException {
        Random random = new Random(Samples.SEED);
        byte[] wide = Samples.picture(random, "png", 30, 10);
        byte[] tall = Samples.picture(random, "png", 10, 20);
        Dataset<Row> files = spark.createDataFrame(
                        Stream.of(wide, tall, new byte[3])
                                .map(contents -> RowFactory.create((Object) contents))
                                .toList(),
                        StructType.fromDDL("content binary"))
                .coalesce(1);
        Preprocess recipe =
                Preprocess.of(SizeRule.shorterSide(4)).frameLargest(1).dtype(DType.U8);

        List<Row> rows = Transforms.preprocess(files, "content", "pixels", "reason", recipe)
                .collectAsList();

        assertEquals(List.of(1L, 3L, 4L, 12L), sizes(rows.get(0), "pixels_shape"));
        assertEquals(List.of(1L, 3L, 8L, 4L), sizes(rows.get(1), "pixels_shape"));
        assertEquals(List.of(20L, 10L), sizes(rows.get(1), "pixels_picture_size"));
        assertNull(rows.get(2).getAs("pixels_shape"));
        try (Context context = Context.open()) {
            Tensor alone = Ops.preprocess(
                    new PictureDecoder().decode(tall).toTensor(context),
                    recipe.dtype(DType.F32).scale(1));
            assertArrayEquals(alone.toFloatArray(), Samples.floats(rows.get(1), "pixels"));
        }
    }

    private static List<Long> sizes(Row row, String column) {
        return row.getList(row.fieldIndex(column));
    }

    @Test
    void normalizesDoublesBeyondTheRangeOfTheirSquares() {
        Dataset<Row> rows = spark.sql("select array(3e200, -4e200) as v");
        List<Double> unit = Transforms.normalize(rows, "v", "unit").first().getList(1);
        assertArrayEquals(
                new double[] {0.6, -0.8}, unit.stream().mapToDouble(x -> x).toArray(), 1e-15);
    }

    @Test
    void worksBetweenTypedOperations() {
        Dataset<Row> rows = spark.range(1)
                .map(
                        (MapFunction<Long, Row>) _ -> RowFactory.create(new float[] {0, 4}, List.of(-2f)),
                        Encoders.row(StructType.fromDDL("v array<float>, w array<float>")));
        rows = Transforms.normalize(Transforms.normalize(rows, "v", "once"), "once", "twice");
        Dataset<String> text = Transforms.normalize(rows, "w", "sign")
                .map(
                        (MapFunction<Row, String>)
                                row -> row.getList(row.fieldIndex("twice")) + " " + row.getList(row.fieldIndex("sign")),
                        Encoders.STRING());
        assertEquals("[0.0, 1.0] [-1.0]", text.first());
    }

    @Test
    void passesNullsAndEmptyPartitionsThrough() {
        Dataset<Row> rows = spark.range(0, 1, 1, 3).selectExpr("cast(null as binary) as content");
        List<Row> result =
                Transforms.preprocessOrFail(rows, "content", "pixels", SMALL).collectAsList();
        assertEquals("[[null,null]]", result.toString());
    }

    @Test
    void failsTheJobOnAnUnreadablePictureIfAsked() {
        Dataset<Row> rows = spark.sql("select X'' as content");
        assertFails(
                SparkException.class,
                "in the column \"content\" is unreadable: the file is empty",
                Transforms.preprocessOrFail(rows, "content", "pixels", SMALL)::collectAsList);
    }

    @Test
    void failsTheJobOnANullElement() {
        Dataset<Row> rows = spark.sql("select array(1f, null) as v");
        assertFails(
                SparkException.class,
                "element 1 of an embedding in the column \"v\" is null",
                Transforms.normalize(rows, "v", "unit")::collectAsList);
    }

    @Test
    void refusesBadColumnsAndSettingsOnTheDriver() {
        SparkSession session = spark.newSession();
        Dataset<Row> rows = session.sql("select X'' as content, array(1) as counts, array(1f) as v");
        assertRefused(
                "no column \"w\"; expected one of [content, counts, v]", () -> Transforms.normalize(rows, "w", "u"));
        assertRefused("is array<int>; expected array<float>", () -> Transforms.normalize(rows, "counts", "u"));
        assertRefused("already a column \"V\"", () -> Transforms.normalize(rows, "v", "V"));
        assertRefused("is array<float>; expected binary", () -> Transforms.preprocessOrFail(rows, "v", "u", SMALL));
        assertRefused("already a column \"u\"", () -> Transforms.preprocess(rows, "content", "u", "u", SMALL));
        assertRefused("fromBgr()", () -> Transforms.preprocessOrFail(rows, "content", "u", SMALL.fromBgr()));
        session.conf().set("spark.gatun.batchBytes", "0");
        assertRefused("spark.gatun.batchBytes is \"0\"", () -> Transforms.normalize(rows, "v", "u"));
    }

    private static void assertRefused(String message, Executable call) {
        assertFails(IllegalArgumentException.class, message, call);
    }

    private static void assertFails(Class<? extends Exception> type, String message, Executable call) {
        String actual = assertThrows(type, call).getMessage();
        assertTrue(actual.contains(message), actual);
    }
}
