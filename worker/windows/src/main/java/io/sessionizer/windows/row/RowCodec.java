package io.sessionizer.windows.row;

import io.sessionizer.windows.bytes.ByteReader;
import io.sessionizer.windows.bytes.ByteWriter;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A row as bytes. Text comes back as a {@link ByteBuffer}, which Parquet takes without decoding it. */
public final class RowCodec {
    private RowCodec() {}

    public static void write(List<Column> columns, @Nullable Object[] row, ByteWriter out) {
        for (int i = 0; i < row.length; i++) {
            write(columns.get(i).type(), row[i], out);
        }
    }

    public static @Nullable Object[] read(List<Column> columns, ByteReader in) {
        @Nullable Object[] row = new Object[columns.size()];
        for (int i = 0; i < row.length; i++) {
            Column column = columns.get(i);
            row[i] = !column.list()
                    ? read(column.type(), in)
                    : in.flag() ? in.list(() -> read(column.type(), in)) : null;
        }
        return row;
    }

    private static void write(ColumnType type, @Nullable Object value, ByteWriter out) {
        out.flag(value != null);
        if (value instanceof String text) {
            out.text(text);
        } else if (value instanceof ByteBuffer text) {
            out.block(text.array(), text.arrayOffset() + text.position(), text.remaining());
        } else if (value instanceof List<?> list) {
            out.list(list, element -> write(type, element, out));
        } else if (value != null) {
            switch (type) {
                case INTEGER, TIMESTAMP -> out.signed((Long) value);
                case NUMBER -> out.fixed(Double.doubleToLongBits((Double) value));
                case BOOLEAN -> out.flag((Boolean) value);
                case TEXT, DECIMAL -> out.text(value.toString());
            }
        }
    }

    private static @Nullable Object read(ColumnType type, ByteReader in) {
        if (!in.flag()) {
            return null;
        }
        return switch (type) {
            case TEXT -> {
                int length = in.count();
                yield ByteBuffer.wrap(in.array(), in.skip(length), length);
            }
            case INTEGER, TIMESTAMP -> (Object) in.signed();
            case NUMBER -> (Object) Double.longBitsToDouble(in.fixed());
            case BOOLEAN -> (Object) in.flag();
            case DECIMAL -> new BigDecimal(in.text());
        };
    }
}
