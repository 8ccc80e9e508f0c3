package io.sessionizer.windows.row;

/** What a column's values are. */
public enum ColumnType {
    TEXT,
    /** A signed 64-bit integer. */
    INTEGER,
    /** A 64-bit floating-point number. */
    NUMBER,
    /** An exact number of {@link #DECIMAL_PRECISION} digits, {@link #DECIMAL_SCALE} of them after the point. */
    DECIMAL,
    BOOLEAN,
    /** An instant in the years 1 to 9999. */
    TIMESTAMP;

    public static final int DECIMAL_PRECISION = 38;
    public static final int DECIMAL_SCALE = 9;
}
