package io.sessionizer.service.backfill;

import io.sessionizer.service.event.Event;
import io.sessionizer.service.event.Slice;
import io.sessionizer.service.pack.PackedEvent;
import io.sessionizer.service.plan.WindowPlan;
import io.sessionizer.service.rows.RowJson;
import io.sessionizer.windows.bytes.ByteReader;
import io.sessionizer.windows.row.Column;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Results as JSON Lines. */
public final class JsonLinesOutput implements Output {
    private static final List<Column> SESSION_COLUMNS = Placed.COLUMNS.subList(0, 4);

    private final OutputStream out;
    private final boolean events;
    private final RowJson json = new RowJson();

    public JsonLinesOutput(OutputStream out, boolean events) {
        this.out = new BufferedOutputStream(out, 1 << 16);
        this.events = events;
    }

    @Override
    public @Nullable Slice noteOn(Event event, PackedEvent sent, boolean passesFilter) {
        return events && passesFilter ? sent.payload() : null;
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
        if (!events) {
            line(encoded.array(), encoded.skip(length), length);
        }
    }

    @Override
    public void writeEvent(Placed event) {
        byte[] line = json.writeBeside(event.note().toString(), SESSION_COLUMNS, event.row());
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
