package io.gatun.spark;

import io.gatun.Access;
import io.gatun.DType;
import io.gatun.Mapping;
import io.gatun.Tensor;
import io.gatun.ops.Normalize;
import io.gatun.ops.Ops;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;
import scala.collection.Seq;
import scala.collection.mutable.ArraySeq;
import scala.jdk.javaapi.CollectionConverters;

/** Copies each embedding to the array that becomes its result, and normalises those of one length together, in place. */
final class EmbeddingBatch implements Batch {
    private final String columnName;
    private final int column;
    private final DType type;
    private final Map<Integer, List<MemorySegment>> vectorsByLength = new HashMap<>();

    EmbeddingBatch(String columnName, int column, boolean doubles) {
        this.columnName = columnName;
        this.column = column;
        type = doubles ? DType.F64 : DType.F32;
    }

    @Override
    public long add(Row row, List<@Nullable Object> cells) {
        if (row.isNullAt(column)) {
            cells.add(null);
            return 0;
        }
        @Nullable Object[] elements = asList(row.get(column)).toArray();
        int length = elements.length;
        MemorySegment vector;
        if (type == DType.F64) {
            double[] values = new double[length];
            for (int i = 0; i < length; i++) {
                values[i] = element(elements, i).doubleValue();
            }
            cells.add(ArraySeq.make(values));
            vector = MemorySegment.ofArray(values);
        } else {
            float[] values = new float[length];
            for (int i = 0; i < length; i++) {
                values[i] = element(elements, i).floatValue();
            }
            cells.add(ArraySeq.make(values));
            vector = MemorySegment.ofArray(values);
        }
        vectorsByLength.computeIfAbsent(length, _ -> new ArrayList<>()).add(vector);
        return 2 * vector.byteSize();
    }

    @Override
    public void compute() {
        vectorsByLength.forEach(this::normalize);
    }

    private void normalize(int length, List<MemorySegment> vectors) {
        long stride = (long) length * type.byteSize();
        try (Tensor batch = ExecutorContexts.forTask().allocate(type, vectors.size(), length)) {
            try (Mapping mapping = batch.map(Access.WRITE)) {
                for (int i = 0; i < vectors.size(); i++) {
                    MemorySegment.copy(vectors.get(i), 0, mapping.segment(), i * stride, stride);
                }
            }
            Ops.normalizeInto(batch, Normalize.over(1), batch);
            try (Mapping mapping = batch.map(Access.READ)) {
                for (int i = 0; i < vectors.size(); i++) {
                    MemorySegment.copy(mapping.segment(), i * stride, vectors.get(i), 0, stride);
                }
            }
        }
    }

    /** A typed operation just before this one hands over whatever it put in its rows. */
    private static List<?> asList(Object cell) {
        return switch (cell) {
            case List<?> list -> list;
            case Seq<?> seq -> CollectionConverters.asJava(seq);
            default -> asList(ArraySeq.make(cell));
        };
    }

    private Number element(@Nullable Object[] elements, int index) {
        if (!(elements[index] instanceof Number element)) {
            throw new IllegalArgumentException("element " + index + " of an embedding in the column \"" + columnName
                    + "\" is null; expected a number, or null for the whole embedding");
        }
        return element;
    }
}
