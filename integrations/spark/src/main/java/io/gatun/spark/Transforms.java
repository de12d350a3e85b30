package io.gatun.spark;

import io.gatun.imageio.PictureDecoder;
import io.gatun.ops.Preprocess;
import java.util.Arrays;
import java.util.Objects;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RuntimeConfig;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Adds a computed column to a DataFrame. Rows keep their order and their other columns, and a null gives a null.
 *
 * <p>An executor opens a context when it first has work, on the GPU that Spark assigned to the task if it can tell
 * which that is, and keeps it. The session's settings {@code spark.gatun.batchBytes} and {@code spark.gatun.maxPixels}
 * bound a task's memory; they are read when a method here is called.
 *
 * <p>Each picture is a batch of its own. Where a recipe's shape depends on the picture, two more {@code array<bigint>}
 * columns come last: {@code OUTPUT_shape}, with the result's shape, and {@code OUTPUT_picture_size}, with the upright
 * picture's height and width.
 *
 * <p>A missing input column, one of another type, or a new column's name that is taken throws {@link
 * IllegalArgumentException} at once.
 */
public final class Transforms {
    private static final long DEFAULT_BATCH_BYTES = 32 << 20;
    private static final long DEFAULT_MAX_PIXELS = 256_000_000;

    private Transforms() {}

    /**
     * Decodes pictures and turns them into model input. An unreadable picture gives a null and a reason.
     *
     * @param rows the DataFrame
     * @param input its binary column that holds the contents of picture files
     * @param output a new {@code array<float>} column, with the elements of each picture's result in row-major order
     * @param reason a new string column, which is null unless the picture is unreadable
     * @param recipe the steps
     * @return the DataFrame with the two columns appended
     */
    public static Dataset<Row> preprocess(
            Dataset<Row> rows, String input, String output, String reason, Preprocess recipe) {
        return pictures(rows, input, output, Objects.requireNonNull(reason, "reason"), recipe);
    }

    /**
     * Decodes pictures and turns them into model input. An unreadable picture fails the job, with the reason.
     *
     * @param rows the DataFrame
     * @param input its binary column that holds the contents of picture files
     * @param output a new {@code array<float>} column, with the elements of each picture's result in row-major order
     * @param recipe the steps
     * @return the DataFrame with the column appended
     */
    public static Dataset<Row> preprocessOrFail(Dataset<Row> rows, String input, String output, Preprocess recipe) {
        return pictures(rows, input, output, null, recipe);
    }

    /**
     * Turns pictures into unit vectors, with one copy of a model for each executor. An unreadable picture gives a null and a
     * reason. It needs {@code gatun-onnx}. Where the model's folder leaves the vectors open, state them in the settings {@code
     * spark.gatun.output} and {@code spark.gatun.pooling}.
     *
     * @param rows the DataFrame
     * @param input its binary column that holds the contents of picture files
     * @param output a new {@code array<float>} column
     * @param reason a new string column, which is null unless the picture is unreadable
     * @param model the model's folder or ONNX file: its path on every executor, or the name that {@code --archives} gives it
     * @return the DataFrame with the two columns appended
     */
    public static Dataset<Row> embed(Dataset<Row> rows, String input, String output, String reason, String model) {
        int column = pictureColumn(rows, input);
        StructType schema = append(
                append(rows.schema(), output, DataTypes.createArrayType(DataTypes.FloatType, false)),
                reason,
                DataTypes.StringType);
        RuntimeConfig settings = rows.sparkSession().conf();
        VectorBatch.ModelName name = new VectorBatch.ModelName(
                Objects.requireNonNull(model, "model"),
                settings.get("spark.gatun.output", ""),
                settings.get("spark.gatun.pooling", ""));
        return map(rows, schema, VectorBatch.factory(column, name, maxPixels(rows)));
    }

    /**
     * Divides each embedding by its Euclidean length. A zero vector gives zeros, and a null element fails the job.
     *
     * @param rows the DataFrame
     * @param input its {@code array<float>} or {@code array<double>} column; the arrays may differ in length
     * @param output a new column of the same type
     * @return the DataFrame with the column appended
     */
    public static Dataset<Row> normalize(Dataset<Row> rows, String input, String output) {
        int column = indexOf(rows.schema(), input);
        DataType type = rows.schema().apply(column).dataType();
        DataType element = type instanceof ArrayType array ? array.elementType() : DataTypes.NullType;
        boolean doubles = element.equals(DataTypes.DoubleType);
        if (!doubles && !element.equals(DataTypes.FloatType)) {
            throw wrongType(input, type, "array<float> or array<double>");
        }
        StructType schema = append(rows.schema(), output, DataTypes.createArrayType(element, false));
        return map(rows, schema, () -> new EmbeddingBatch(input, column, doubles));
    }

    private static Dataset<Row> pictures(
            Dataset<Row> rows, String input, String output, @Nullable String reason, Preprocess recipe) {
        if (!recipe.takesRgb()) {
            throw new IllegalArgumentException(
                    "picture files are decoded to RGB; expected a recipe without fromBgr() or from(Yuv)");
        }
        int column = pictureColumn(rows, input);
        StructType schema = append(rows.schema(), output, DataTypes.createArrayType(DataTypes.FloatType, false));
        if (reason != null) {
            schema = append(schema, reason, DataTypes.StringType);
        }
        if (!recipe.hasFixedShape()) {
            DataType sizes = DataTypes.createArrayType(DataTypes.LongType, false);
            schema = append(append(schema, output + "_shape", sizes), output + "_picture_size", sizes);
        }
        long maxPixels = maxPixels(rows);
        return map(
                rows,
                schema,
                () -> new PictureBatch(input, column, new PictureDecoder(maxPixels), recipe, reason != null));
    }

    private static int pictureColumn(Dataset<Row> rows, String input) {
        int column = indexOf(rows.schema(), input);
        DataType type = rows.schema().apply(column).dataType();
        if (!type.equals(DataTypes.BinaryType)) {
            throw wrongType(input, type, "binary, with the contents of picture files");
        }
        return column;
    }

    private static long maxPixels(Dataset<Row> rows) {
        long maxPixels = setting(rows, "spark.gatun.maxPixels", DEFAULT_MAX_PIXELS);
        // A limit that the decoder refuses fails here, and not in every task.
        var _ = new PictureDecoder(maxPixels);
        return maxPixels;
    }

    private static Dataset<Row> map(Dataset<Row> rows, StructType schema, Batch.Factory batches) {
        long batchBytes = setting(rows, "spark.gatun.batchBytes", DEFAULT_BATCH_BYTES);
        MapPartitionsFunction<Row, Row> function = partition -> new BatchedRows(partition, schema, batches, batchBytes);
        return rows.mapPartitions(function, Encoders.row(schema));
    }

    private static int indexOf(StructType schema, String name) {
        int index = Arrays.asList(schema.fieldNames()).indexOf(name);
        if (index < 0) {
            throw new IllegalArgumentException(
                    "there is no column \"" + name + "\"; expected one of " + Arrays.toString(schema.fieldNames()));
        }
        return index;
    }

    private static StructType append(StructType schema, String name, DataType type) {
        if (Arrays.stream(schema.fieldNames()).anyMatch(name::equalsIgnoreCase)) {
            throw new IllegalArgumentException("there is already a column \"" + name + "\"; expected a new name");
        }
        return schema.add(name, type);
    }

    private static IllegalArgumentException wrongType(String column, DataType type, String expected) {
        return new IllegalArgumentException(
                "the column \"" + column + "\" is " + type.simpleString() + "; expected " + expected);
    }

    private static long setting(Dataset<Row> rows, String key, long fallback) {
        String value = rows.sparkSession().conf().get(key, Long.toString(fallback));
        if (!value.matches("[1-9][0-9]{0,17}")) {
            throw new IllegalArgumentException(key + " is \"" + value + "\"; expected a positive whole number");
        }
        return Long.parseLong(value);
    }
}
