package io.sessionizer.history.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sessionizer.windows.row.Column;
import io.sessionizer.windows.row.ColumnType;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows as bytes, while they wait for their day's file. The bytes never outlive the process. */
final class RowCodec {
    private static final byte NULL = 0;
    private static final byte PRESENT = 1;

    private final List<Column> columns;
    private ByteBuffer scratch = ByteBuffer.allocate(1024);

    RowCodec(List<Column> columns) {
        this.columns = columns;
    }

    /** Appends a row, and returns the number of bytes that it took. */
    int encode(@Nullable Object[] row, ByteArrayOutputStream out) {
        scratch.clear();
        for (int i = 0; i < row.length; i++) {
            put(columns.get(i).type(), columns.get(i).list(), row[i]);
        }
        out.write(scratch.array(), 0, scratch.position());
        return scratch.position();
    }

    /** The next row. Its text values are slices of the buffer. */
    @Nullable
    Object[] decode(ByteBuffer in) {
        @Nullable Object[] row = new Object[columns.size()];
        for (int i = 0; i < row.length; i++) {
            row[i] = get(columns.get(i).type(), columns.get(i).list(), in);
        }
        return row;
    }

    private void put(ColumnType type, boolean list, @Nullable Object value) {
        reserve(1 + Long.BYTES);
        scratch.put(value == null ? NULL : PRESENT);
        if (value == null) {
            return;
        }
        if (list) {
            List<?> elements = (List<?>) value;
            scratch.putInt(elements.size());
            elements.forEach(element -> put(type, false, element));
            return;
        }
        switch (type) {
            case TEXT -> putBytes(value instanceof ByteBuffer utf8 ? utf8 : utf8((String) value));
            case INTEGER, TIMESTAMP -> scratch.putLong((Long) value);
            case NUMBER -> scratch.putDouble((Double) value);
            case DECIMAL -> putBytes(utf8(((BigDecimal) value).toString()));
            case BOOLEAN -> scratch.put((byte) ((Boolean) value ? 1 : 0));
        }
    }

    private static @Nullable Object get(ColumnType type, boolean list, ByteBuffer in) {
        if (in.get() == NULL) {
            return null;
        }
        if (list) {
            List<@Nullable Object> elements = new ArrayList<>();
            for (int left = in.getInt(); left > 0; left--) {
                elements.add(get(type, false, in));
            }
            return elements;
        }
        return switch (type) {
            case TEXT -> getBytes(in);
            case INTEGER, TIMESTAMP -> in.getLong();
            case NUMBER -> in.getDouble();
            case DECIMAL -> new BigDecimal(UTF_8.decode(getBytes(in)).toString());
            case BOOLEAN -> in.get() == 1;
        };
    }

    private void putBytes(ByteBuffer bytes) {
        reserve(Integer.BYTES + bytes.remaining());
        scratch.putInt(bytes.remaining()).put(bytes.duplicate());
    }

    private static ByteBuffer getBytes(ByteBuffer in) {
        int length = in.getInt();
        ByteBuffer bytes = in.slice(in.position(), length);
        in.position(in.position() + length);
        return bytes;
    }

    private static ByteBuffer utf8(String text) {
        return ByteBuffer.wrap(text.getBytes(UTF_8));
    }

    private void reserve(int bytes) {
        if (scratch.remaining() < bytes) {
            scratch = ByteBuffer.allocate(2 * (scratch.position() + bytes)).put(scratch.flip());
        }
    }
}
