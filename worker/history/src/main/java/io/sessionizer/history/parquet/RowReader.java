package io.sessionizer.history.parquet;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.OffsetDateTime;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetReaders;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Reads a table back as plain Java values. History has no delete files, so the data files are the whole truth. */
public final class RowReader {
    private RowReader() {}

    public static void forEachRow(Table table, Consumer<Map<String, Object>> action) {
        Schema schema = table.schema();
        try (CloseableIterable<FileScanTask> tasks = table.newScan().planFiles()) {
            for (FileScanTask task : tasks) {
                try (CloseableIterable<Record> records = Parquet.read(table.io().newInputFile(task.file()))
                        .project(schema)
                        .createReaderFunc(file -> GenericParquetReaders.buildReader(schema, file))
                        .build()) {
                    records.forEach(record -> action.accept(row(schema, record)));
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read " + table.location(), e);
        }
    }

    private static Map<String, Object> row(Schema schema, Record record) {
        Map<String, Object> row = new LinkedHashMap<>();
        for (NestedField field : schema.columns()) {
            row.put(field.name(), plain(record.getField(field.name())));
        }
        return row;
    }

    private static @Nullable Object plain(@Nullable Object value) {
        if (value instanceof List<?> list) {
            return list.stream().map(RowReader::plain).toList();
        }
        return value instanceof OffsetDateTime time ? time.toInstant() : value;
    }
}
