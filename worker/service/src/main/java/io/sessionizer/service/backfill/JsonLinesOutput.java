package io.sessionizer.service.backfill;

import io.sessionizer.service.plan.WindowPlan;
import io.sessionizer.service.rows.RowJson;
import io.sessionizer.windows.bytes.ByteReader;
import io.sessionizer.windows.row.Column;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;

/** Results as JSON Lines. */
public final class JsonLinesOutput implements Output {
    private static final List<Column> SESSION_COLUMNS = EVENT_COLUMNS.subList(0, 4);

    private final OutputStream out;
    private final boolean events;
    private final RowJson json = new RowJson();

    public JsonLinesOutput(OutputStream out, boolean events) {
        this.out = new BufferedOutputStream(out, 1 << 16);
        this.events = events;
    }

    @Override
    public boolean wantsEvents() {
        return events;
    }

    @Override
    public Encoder newEncoder() {
        RowJson own = new RowJson();
        return (window, row, record) ->
                record.block(events ? new byte[0] : own.write(window.table().columns(), row));
    }

    @Override
    public void writeRow(WindowPlan window, ByteReader encoded) {
        int length = encoded.count();
        line(encoded.array(), encoded.skip(length), length);
    }

    @Override
    public void writeEvent(WindowPlan window, Object[] row) {
        byte[] line = json.writeBeside((String) row[row.length - 1], SESSION_COLUMNS, row);
        line(line, 0, line.length);
    }

    private void line(byte[] bytes, int offset, int length) {
        try {
            out.write(bytes, offset, length);
            out.write('\n');
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void finish() {
        try {
            out.flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
