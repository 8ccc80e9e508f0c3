package io.sessionizer.history.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sessionizer.windows.row.Column;
import io.sessionizer.windows.row.ColumnType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.parquet.ParquetValueWriter;
import org.apache.iceberg.parquet.ParquetValueWriters;
import org.apache.iceberg.parquet.ParquetValueWriters.PrimitiveWriter;
import org.apache.iceberg.parquet.ParquetValueWriters.StructWriter;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.DecimalUtil;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** Hands a row's values straight to Parquet's column writers, with no record or date object in between. */
final class RowWriter extends StructWriter<@Nullable Object[]> {
    /** For each of the table's columns, where its value is in a row, or -1. */
    private final int[] indexes;

    RowWriter(List<Column> columns, Schema schema, MessageType file) {
        super(IntStream.range(0, file.getFieldCount())
                .<ParquetValueWriter<?>>mapToObj(i -> column(schema.columns().get(i), file, i))
                .toList());

        indexes = schema.columns().stream()
                .mapToInt(field -> Column.indexOf(field.name(), columns))
                .toArray();
    }

    @Override
    protected @Nullable Object get(@Nullable Object[] row, int column) {
        int index = indexes[column];
        return index < 0 ? null : row[index];
    }

    private static ParquetValueWriter<?> column(NestedField field, MessageType file, int position) {
        // No type is nested more deeply than a list, so each column has exactly one leaf.
        ColumnDescriptor leaf = file.getColumns().get(position);
        ParquetValueWriter<?> writer;
        if (field.type().isListType()) {
            ParquetValueWriter<?> element = ParquetValueWriters.option(
                    leaf.getPrimitiveType(),
                    leaf.getMaxDefinitionLevel(),
                    values(field.type().asListType().elementType(), leaf));
            writer = ParquetValueWriters.collections(
                    leaf.getMaxDefinitionLevel() - 1, leaf.getMaxRepetitionLevel(), element);
        } else {
            writer = values(field.type(), leaf);
        }
        return ParquetValueWriters.option(file.getType(position), 1, writer);
    }

    private static ParquetValueWriter<?> values(Type type, ColumnDescriptor leaf) {
        return switch (type.typeId()) {
            case STRING -> new TextWriter(leaf);
            case LONG -> ParquetValueWriters.longs(leaf);
            case DOUBLE -> ParquetValueWriters.doubles(leaf);
            case DECIMAL -> new DecimalWriter(leaf);
            case BOOLEAN -> ParquetValueWriters.booleans(leaf);
            case TIMESTAMP -> new TimestampWriter(leaf);
            default -> throw new IllegalArgumentException("History does not use the type " + type);
        };
    }

    private static final class TextWriter extends PrimitiveWriter<Object> {
        TextWriter(ColumnDescriptor leaf) {
            super(leaf);
        }

        @Override
        public void write(int repetitionLevel, Object text) {
            // "Reused" has Parquet copy the few values that it keeps, for dictionaries and statistics.
            column.writeBinary(
                    repetitionLevel,
                    text instanceof ByteBuffer utf8
                            ? Binary.fromReusedByteArray(
                                    utf8.array(), utf8.arrayOffset() + utf8.position(), utf8.remaining())
                            : Binary.fromConstantByteArray(((String) text).getBytes(UTF_8)));
        }
    }

    private static final class TimestampWriter extends PrimitiveWriter<Long> {
        TimestampWriter(ColumnDescriptor leaf) {
            super(leaf);
        }

        @Override
        public void write(int repetitionLevel, Long epochMillis) {
            column.writeLong(repetitionLevel, Math.multiplyExact(epochMillis, 1000));
        }
    }

    /** Iceberg's own decimal writer takes only values that already have the column's scale. */
    private static final class DecimalWriter extends PrimitiveWriter<BigDecimal> {
        private final byte[] bytes;

        DecimalWriter(ColumnDescriptor leaf) {
            super(leaf);
            bytes = new byte[leaf.getPrimitiveType().getTypeLength()];
        }

        @Override
        public void write(int repetitionLevel, BigDecimal value) {
            byte[] fixed = DecimalUtil.toReusedFixLengthBytes(
                    ColumnType.DECIMAL_PRECISION,
                    ColumnType.DECIMAL_SCALE,
                    value.setScale(ColumnType.DECIMAL_SCALE, RoundingMode.UNNECESSARY),
                    bytes);
            column.writeBinary(repetitionLevel, Binary.fromReusedByteArray(fixed));
        }
    }
}
