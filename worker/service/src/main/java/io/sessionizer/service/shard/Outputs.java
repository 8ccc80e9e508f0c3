package io.sessionizer.service.shard;

import io.sessionizer.service.event.Event;
import io.sessionizer.service.event.Rejection;
import io.sessionizer.service.hub.Hubs;
import io.sessionizer.service.hub.Outgoing;
import io.sessionizer.service.pack.PackedEvent;
import io.sessionizer.service.plan.Totals;
import io.sessionizer.service.plan.WindowPlan;
import io.sessionizer.service.rows.EventRows;
import io.sessionizer.service.rows.RejectedRows;
import io.sessionizer.service.rows.RowJson;
import io.sessionizer.service.rows.StagedRows;
import io.sessionizer.service.state.Counter;
import io.sessionizer.service.state.ShardProgress;
import io.sessionizer.windows.Announcement;
import io.sessionizer.windows.Result;
import io.sessionizer.windows.WindowId;
import io.sessionizer.windows.WindowListener;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What one step has to say: messages for the hubs, rows for history, and counts. */
final class Outputs {
    private final ShardProgress progress;
    private final RowJson json = new RowJson();
    private final List<Outgoing> messages = new ArrayList<>();
    private final StagedRows.Builder rows;
    private long position;

    Outputs(ShardProgress progress, int expectedBytes) {
        this.progress = progress;
        this.rows = new StagedRows.Builder(expectedBytes);
    }

    /** Names the pack that what follows comes of. */
    void at(long logPosition) {
        position = logPosition;
    }

    WindowListener<Totals> listenerFor(WindowPlan window) {
        return new WindowListener<>() {
            @Override
            public void announce(Announcement<Totals> announcement) {
                WindowId id = announcement.result().id();
                String event = "session_" + announcement.kind().name().toLowerCase(Locale.ROOT);
                byte[] body = json.write(
                        window.table().columns(),
                        window.row(announcement.result()),
                        "event",
                        event,
                        "event_id",
                        id + "." + announcement.number());
                messages.add(new Outgoing(Hubs.OUTPUT, id.low(), body));
            }

            @Override
            public void finish(Result<Totals> result) {
                rows.addWindow(window, position, window.row(result));
            }
        };
    }

    void record(Event event, PackedEvent sent, @Nullable WindowId session) {
        rows.addEvent(position, EventRows.row(event, sent, session));
    }

    void reject(Rejection rejection, @Nullable String window, PackedEvent sent) {
        rows.addRejected(position, RejectedRows.row(rejection, window, sent));
        progress.count(Counter.REJECTION.of(rejection.reason().label()), 1);
    }

    List<Outgoing> messages() {
        return messages;
    }

    StagedRows.Builder rows() {
        return rows;
    }
}
