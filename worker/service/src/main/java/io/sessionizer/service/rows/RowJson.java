package io.sessionizer.service.rows;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import io.sessionizer.windows.row.Column;
import io.sessionizer.windows.row.ColumnType;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes rows as JSON objects, the same way for hubs, files and the API. Not for use by two threads at once. */
public final class RowJson {
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
            .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
            .build();

    private final ByteArrayOutputStream buffer = new ByteArrayOutputStream();
    private final JsonGenerator json;

    public RowJson() {
        try {
            json = JSON.createGenerator(buffer).setRootValueSeparator(null);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** {@code leading} holds names and texts in turn, which come before the columns. */
    public byte[] write(List<Column> columns, @Nullable Object[] row, String... leading) {
        try {
            json.writeStartObject();
            for (int i = 0; i < leading.length; i += 2) {
                json.writeStringField(leading[i], leading[i + 1]);
            }
            for (int i = 0; i < row.length; i++) {
                json.writeFieldName(columns.get(i).name());
                value(columns.get(i).type(), row[i]);
            }
            json.writeEndObject();
            json.flush();
            return buffer.toByteArray();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            buffer.reset();
        }
    }

    private void value(ColumnType type, @Nullable Object value) throws IOException {
        if (value == null) {
            json.writeNull();
        } else if (value instanceof List<?> list) {
            json.writeStartArray();
            for (Object element : list) {
                value(type, element);
            }
            json.writeEndArray();
        } else {
            switch (type) {
                case TEXT -> json.writeString(value.toString());
                case INTEGER -> json.writeNumber((Long) value);
                case NUMBER -> number((Double) value);
                case DECIMAL -> json.writeNumber(((BigDecimal) value).stripTrailingZeros());
                case BOOLEAN -> json.writeBoolean((Boolean) value);
                case TIMESTAMP ->
                    json.writeString(Instant.ofEpochMilli((Long) value).toString());
            }
        }
    }

    private void number(double value) throws IOException {
        if (value == Math.rint(value) && Math.abs(value) < 1e15) {
            json.writeNumber((long) value);
        } else {
            json.writeNumber(value);
        }
    }
}
