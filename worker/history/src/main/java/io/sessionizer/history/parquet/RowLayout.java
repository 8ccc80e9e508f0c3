package io.sessionizer.history.parquet;

import io.sessionizer.windows.row.Column;
import java.util.List;
import java.util.Set;

/**
 * The rows that a writer is given.
 *
 * @param columns in the order of a row's values; the table may have more
 * @param uniqueColumns those that get no dictionary
 */
public record RowLayout(List<Column> columns, String dayColumn, Set<String> uniqueColumns) {
    /** Where a column's value is in a row, or -1 if rows lack it. */
    int indexOf(String name) {
        return columns.stream().map(Column::name).toList().indexOf(name);
    }
}
