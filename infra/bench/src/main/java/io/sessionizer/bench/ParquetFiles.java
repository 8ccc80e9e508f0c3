package io.sessionizer.bench;

import static java.util.stream.Collectors.joining;

import io.sessionizer.history.HistoryTable;
import io.sessionizer.history.Span;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.iceberg.DataFile;

/** A table that some contender wrote, read by DuckDB whoever that was. */
record ParquetFiles(List<String> paths) {
    private interface RowAction {
        void accept(ResultSet row) throws SQLException;
    }

    static ParquetFiles under(Path folder) {
        return new ParquetFiles(List.of(folder + "/**/*.parquet"));
    }

    static ParquetFiles of(HistoryTable table) {
        return new ParquetFiles(table.latest().filesDuring(Span.ALWAYS).stream()
                .map(DataFile::location)
                .toList());
    }

    Workload.Rows sessions() {
        return action ->
                select("user_id, anonymous_id, channel, epoch_ms(started_at), epoch_ms(ended_at), event_count", row -> {
                    Map<String, Object> named = new HashMap<>();
                    for (String column : List.of("user_id", "anonymous_id", "channel", "event_count")) {
                        named.put(column, row.getObject(column));
                    }
                    named.put("started_at", Instant.ofEpochMilli(row.getLong(4)));
                    named.put("ended_at", Instant.ofEpochMilli(row.getLong(5)));
                    action.accept(named);
                });
    }

    Workload.Rows messageIds() {
        return action -> select("message_id", row -> action.accept(Map.of("message_id", row.getString(1))));
    }

    /** The same for any two tables that have the same rows in these expressions, in any order. */
    String fingerprint(String expressions) {
        StringBuilder sum = new StringBuilder();
        select("sum(hash(" + expressions + "))", row -> sum.append(row.getString(1)));
        return sum.toString();
    }

    static String literal(Object text) {
        return "'" + text.toString().replace("'", "''") + "'";
    }

    private void select(String columns, RowAction action) {
        Properties settings = new Properties();
        settings.putAll(Map.of("jdbc_stream_results", "true", "autoinstall_known_extensions", "false"));
        String files = paths.stream().map(ParquetFiles::literal).collect(joining(", "));
        try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:", settings);
                Statement statement = duckDb.createStatement();
                ResultSet rows = statement.executeQuery(
                        "SELECT %s FROM read_parquet([%s], hive_partitioning = false)".formatted(columns, files))) {
            while (rows.next()) {
                action.accept(rows);
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
