package io.sessionizer.bench;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;

/** DuckDB as a process: runs the statement that it is given. */
public final class DuckDbStatement {
    private DuckDbStatement() {}

    public static void main(String[] arguments) throws SQLException {
        try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duckDb.createStatement()) {
            statement.execute(arguments[0]);
        }
    }
}
