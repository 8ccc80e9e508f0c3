package io.sessionizer.history;

import io.sessionizer.history.parquet.DayFiles;
import io.sessionizer.history.parquet.RowLayout;
import io.sessionizer.history.parquet.RowReader;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.iceberg.Table;

/** One table of history. Threads may share it. */
public final class HistoryTable {
    private final Table table;
    private final TableShape shape;

    HistoryTable(Table table, TableShape shape) {
        this.table = table;
        this.shape = shape;
    }

    /** Each shard's last landed log position, as of now. A shard that has landed nothing is absent. */
    public Map<Integer, Long> landedPositions() {
        table.refresh();
        return LandedPositions.of(table);
    }

    /** Starts a set of rows that will be committed together. */
    public Landing begin() {
        RowLayout layout = new RowLayout(shape.columns(), shape.dayColumn(), shape.uniqueColumns());
        return new Landing(table, new DayFiles(table, layout));
    }

    /**
     * Reads every row committed so far, in no set order, as a map from each column's name to a {@code String},
     * {@code Long}, {@code Double}, {@code BigDecimal}, {@code Boolean}, {@code Instant}, {@code List} or null.
     */
    public void forEachRow(Consumer<Map<String, Object>> action) {
        table.refresh();
        RowReader.forEachRow(table, action);
    }

    public Table iceberg() {
        return table;
    }
}
