package io.sessionizer.flink;

import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.MessageTypeParser;
import org.jspecify.annotations.Nullable;

/** Hands an object's columns straight to Parquet, with no Avro record or table row between. */
final class ParquetRows<T> extends WriteSupport<T> implements Row {
    interface Columns<T> extends Serializable {
        void write(T value, Row row) throws IOException;
    }

    private final String schema;
    private final Columns<T> columns;
    private int index;

    @SuppressWarnings("NullAway.Init")
    private RecordConsumer out;

    private ParquetRows(String schema, Columns<T> columns) {
        this.schema = schema;
        this.columns = columns;
    }

    @Override
    @SuppressWarnings("deprecation")
    public WriteContext init(Configuration configuration) {
        return new WriteContext(MessageTypeParser.parseMessageType(schema), Map.of());
    }

    @Override
    public void prepareForWrite(RecordConsumer consumer) {
        out = consumer;
    }

    @Override
    public void write(T value) {
        index = 0;
        out.startMessage();
        try {
            columns.write(value, this);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        out.endMessage();
    }

    @Override
    public void text(String column, byte @Nullable [] value) {
        if (value != null) {
            out.startField(column, index);
            out.addBinary(Binary.fromConstantByteArray(value));
            out.endField(column, index);
        }
        index++;
    }

    @Override
    public void integer(String column, long value) {
        out.startField(column, index);
        out.addLong(value);
        out.endField(column, index++);
    }

    @Override
    public void time(String column, long millis) {
        integer(column, millis);
    }

    @Override
    public void money(String column, long billionths) {
        integer(column, billionths);
    }

    @Override
    public void flag(String column, boolean value) {
        out.startField(column, index);
        out.addBoolean(value);
        out.endField(column, index++);
    }

    static final class Builder<T> extends ParquetWriter.Builder<T, Builder<T>> {
        private final ParquetRows<T> rows;

        Builder(OutputFile file, String schema, Columns<T> columns) {
            super(file);
            rows = new ParquetRows<>(schema, columns);
        }

        @Override
        protected Builder<T> self() {
            return this;
        }

        @Override
        @SuppressWarnings("deprecation")
        protected WriteSupport<T> getWriteSupport(Configuration configuration) {
            return rows;
        }
    }
}
