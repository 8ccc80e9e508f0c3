package io.sessionizer.history.sort;

import static java.util.Objects.requireNonNull;

import io.sessionizer.windows.bytes.ByteReader;
import io.sessionizer.windows.bytes.ByteWriter;
import io.sessionizer.windows.row.Column;
import io.sessionizer.windows.row.RowCodec;
import java.io.Closeable;
import java.io.Writer;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Takes rows in any order and number, and gives them back in order of time. For one thread. */
public final class RowsByTime implements Closeable {
    private static final int BUFFER_BYTES = 16 << 20;

    private final List<Column> columns;
    private final int timeIndex;
    private final Sorter sorter = new Sorter(1, BUFFER_BYTES);
    private final Sorter.Writer writer = sorter.new Writer();
    private final ByteWriter record = new ByteWriter();

    public RowsByTime(List<Column> columns, int timeIndex) {
        this.columns = columns;
        this.timeIndex = timeIndex;
    }

    public void add(@Nullable Object[] row) {
        record.clear();
        record.sortable((Long) requireNonNull(row[timeIndex]));
        RowCodec.write(columns, row, record);
        writer.add(0, record);
    }

    /** Hands over the rows as {@link RowCodec} reads them, and forgets them. */
    public void drain(Consumer<@Nullable Object[]> action) {
        writer.finish();
        sorter.drain(
                0,
                entry -> action.accept(
                        RowCodec.read(columns, new ByteReader(entry.array(), entry.offset() + Long.BYTES))));
    }

    @Override
    public void close() {
        sorter.close();
    }
}
