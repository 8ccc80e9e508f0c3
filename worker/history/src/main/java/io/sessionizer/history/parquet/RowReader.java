package io.sessionizer.history.parquet;

import io.sessionizer.windows.row.Column;
import io.sessionizer.windows.row.ColumnType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Consumer;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.parquet.InternalReader;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.parquet.Parquet;
import org.jspecify.annotations.Nullable;

/** Reads a data file back as rows that could be written again. History has no delete files, so they are the whole truth. */
public final class RowReader {
    private RowReader() {}

    /** Only these columns are read. One that is newer than the file is null. */
    public static void read(Table table, DataFile file, List<Column> columns, Consumer<@Nullable Object[]> action) {
        Schema schema = new Schema(columns.stream()
                .map(column -> table.schema().asStruct().field(column.name()))
                .toList());
        try (CloseableIterable<StructLike> records = Parquet.read(table.io().newInputFile(file))
                .project(schema)
                .createReaderFunc(stored -> InternalReader.create(schema, stored))
                .build()) {
            for (StructLike record : records) {
                @Nullable Object[] row = new Object[columns.size()];
                for (int i = 0; i < row.length; i++) {
                    row[i] = plain(columns.get(i).type(), record.get(i, Object.class));
                }
                action.accept(row);
            }
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read " + file.location(), e);
        }
    }

    private static @Nullable Object plain(ColumnType type, @Nullable Object value) {
        if (value instanceof List<?> list) {
            return list.stream().map(element -> plain(type, element)).toList();
        }
        return type == ColumnType.TIMESTAMP && value instanceof Long micros
                ? (Object) Math.floorDiv(micros, 1000)
                : value;
    }
}
