package io.sessionizer.service.backfill;

import io.sessionizer.service.event.Event;
import io.sessionizer.service.plan.WindowPlan;
import io.sessionizer.windows.bytes.ByteReader;
import io.sessionizer.windows.bytes.ByteWriter;
import io.sessionizer.windows.row.Column;
import io.sessionizer.windows.row.ColumnType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where a backfill's results go, in order of their start. */
public interface Output {
    /** The columns of an event beside its session. The last is the event's JSON. */
    List<Column> EVENT_COLUMNS = List.of(
            Column.of("window", ColumnType.TEXT),
            Column.of("session_id", ColumnType.TEXT),
            Column.of("started_at", ColumnType.TIMESTAMP),
            Column.of("ended_at", ColumnType.TIMESTAMP),
            Column.of("timestamp", ColumnType.TIMESTAMP),
            Column.of("payload", ColumnType.TEXT));

    /** Prepares rows on one of the many threads, so that the one that writes them has little left to do. */
    interface Encoder {
        void encode(WindowPlan window, @Nullable Object[] row, ByteWriter out);
    }

    /** Whether it takes each event beside its session, in place of the sessions' rows. */
    boolean wantsEvents();

    /** Sees each usable event as it is read, on any thread. */
    default void observe(Event event) {}

    Encoder newEncoder();

    void writeRow(WindowPlan window, ByteReader encoded);

    void writeEvent(WindowPlan window, Object[] row);

    /** Everything has been written. */
    void finish();
}
