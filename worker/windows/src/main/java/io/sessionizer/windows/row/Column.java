package io.sessionizer.windows.row;

/** A named column that holds one value of its type, or a list of them. Any value may be null. */
public record Column(String name, ColumnType type, boolean list) {
    public static Column of(String name, ColumnType type) {
        return new Column(name, type, false);
    }

    public static Column listOf(String name, ColumnType type) {
        return new Column(name, type, true);
    }
}
