package io.sessionizer.windows.row;

import io.sessionizer.windows.bytes.ByteReader;
import io.sessionizer.windows.bytes.ByteWriter;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows and their values as bytes. */
public final class RowCodec {
    private static final int LONG_DIGITS = 18;

    private RowCodec() {}

    public static void write(List<Column> columns, @Nullable Object[] row, ByteWriter out) {
        for (int i = 0; i < row.length; i++) {
            Column column = columns.get(i);
            if (column.list() && row[i] instanceof List<?> list) {
                out.flag(true);
                out.list(list, element -> write(column.type(), element, out));
            } else {
                write(column.type(), row[i], out);
            }
        }
    }

    /** Text comes back as a {@link ByteBuffer}, which Parquet takes without decoding it. */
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

    public static void writeValue(ColumnType type, Object value, ByteWriter out) {
        switch (type) {
            case TEXT -> {
                if (value instanceof ByteBuffer text) {
                    out.block(text.array(), text.arrayOffset() + text.position(), text.remaining());
                } else {
                    out.text((String) value);
                }
            }
            case INTEGER, TIMESTAMP -> out.signed((Long) value);
            case NUMBER -> out.fixed(Double.doubleToLongBits((Double) value));
            case BOOLEAN -> out.flag((Boolean) value);
            case DECIMAL -> writeDecimal((BigDecimal) value, out);
        }
    }

    public static Object readValue(ColumnType type, ByteReader in) {
        return switch (type) {
            case TEXT -> in.text();
            case INTEGER, TIMESTAMP -> (Object) in.signed();
            case NUMBER -> (Object) Double.longBitsToDouble(in.fixed());
            case BOOLEAN -> (Object) in.flag();
            case DECIMAL -> readDecimal(in);
        };
    }

    private static void write(ColumnType type, @Nullable Object value, ByteWriter out) {
        out.flag(value != null);
        if (value != null) {
            writeValue(type, value, out);
        }
    }

    private static @Nullable Object read(ColumnType type, ByteReader in) {
        if (!in.flag()) {
            return null;
        }
        if (type != ColumnType.TEXT) {
            return readValue(type, in);
        }
        int length = in.count();
        return ByteBuffer.wrap(in.array(), in.skip(length), length);
    }

    private static void writeDecimal(BigDecimal value, ByteWriter out) {
        boolean small = value.precision() <= LONG_DIGITS;
        out.signed(value.scale());
        out.flag(small);
        if (small) {
            out.signed(value.scaleByPowerOfTen(value.scale()).longValueExact());
        } else {
            out.block(value.unscaledValue().toByteArray());
        }
    }

    private static BigDecimal readDecimal(ByteReader in) {
        int scale = (int) in.signed();
        return in.flag() ? BigDecimal.valueOf(in.signed(), scale) : new BigDecimal(new BigInteger(in.block()), scale);
    }
}
