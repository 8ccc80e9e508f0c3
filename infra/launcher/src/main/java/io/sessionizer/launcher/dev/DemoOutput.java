package io.sessionizer.launcher.dev;

import static java.util.Objects.requireNonNull;

import io.sessionizer.history.History;
import io.sessionizer.history.Landing;
import io.sessionizer.launcher.dev.DemoShop.Sent;
import io.sessionizer.service.backfill.Output;
import io.sessionizer.service.event.Event;
import io.sessionizer.service.event.Parsed;
import io.sessionizer.service.event.Rejection;
import io.sessionizer.service.event.Slice;
import io.sessionizer.service.pack.PackedEvent;
import io.sessionizer.service.plan.ExpressionFailures;
import io.sessionizer.service.plan.Plan;
import io.sessionizer.service.plan.WindowPlan;
import io.sessionizer.service.rows.EventRows;
import io.sessionizer.service.rows.RejectedRows;
import io.sessionizer.windows.Origin;
import io.sessionizer.windows.WindowId;
import io.sessionizer.windows.bytes.ByteReader;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Appends a backfill of generated input to a pipeline's own tables: its rows, its events and its rejections. */
final class DemoOutput implements Output, AutoCloseable {
    /** The input came through no hub, so it has a partition that no hub has. */
    private static final int PARTITION = -1;

    private static final int SESSION_ID = columnOfEvents("session_id");
    private static final int PAYLOAD = columnOfEvents("payload");

    private final Plan plan;
    private final List<Sent> input;
    private final Landing events;
    private final Landing rejected;
    private final Map<WindowPlan, Landing> rows = new HashMap<>();
    private final Map<String, WindowId> sessionsByPayload = new HashMap<>();

    DemoOutput(History history, Plan plan, List<Sent> input) {
        this.plan = plan;
        this.input = input;
        events = history.table(EventRows.TABLE).begin();
        rejected = history.table(RejectedRows.TABLE).begin();
        plan.windows()
                .forEach(
                        window -> rows.put(window, history.table(window.table()).begin()));
    }

    @Override
    public boolean wantsEvents() {
        return true;
    }

    /** An output that wants events sees rows only here, which saves a second backfill for them. */
    @Override
    public Encoder newEncoder() {
        return (window, row, record) -> {
            synchronized (rows) {
                requireNonNull(rows.get(window)).write(row);
            }
        };
    }

    @Override
    public void writeRow(WindowPlan window, ByteReader encoded) {
        throw new IllegalStateException("an output that wants events is given no rows");
    }

    @Override
    public void writeEvent(WindowPlan window, Object[] row) {
        if (window.number() == 0) {
            sessionsByPayload.put((String) row[PAYLOAD], parseId((String) row[SESSION_ID]));
        }
    }

    /** Events are committed first: they are the sign that the demo has been here, so a crash cannot double it. */
    @Override
    public void finish() {
        for (int i = 0; i < input.size(); i++) {
            write(input.get(i), new Origin(PARTITION, i, 0));
        }
        landings().forEachOrdered(landing -> landing.commit(Map.of()));
    }

    private void write(Sent sent, Origin origin) {
        PackedEvent packed = new PackedEvent(origin, sent.time(), true, Slice.of(sent.text()));
        Parsed parsed = plan.reader().read(packed.payload(), sent.time(), origin);
        if (parsed instanceof Event event && hasKey(event)) {
            events.write(EventRows.row(event, packed, sessionsByPayload.get(sent.text())));
        } else {
            rejected.write(RejectedRows.row(parsed instanceof Rejection why ? why : plan.noKey(), null, packed));
        }
    }

    private boolean hasKey(Event event) {
        return plan.windows().stream().anyMatch(window -> window.key().of(event, ExpressionFailures.IGNORED) != null);
    }

    private Stream<Landing> landings() {
        return Stream.concat(Stream.of(events, rejected), rows.values().stream());
    }

    private static WindowId parseId(String id) {
        int end = id.length();
        return new WindowId(
                HexFormat.fromHexDigitsToLong(id, end - 32, end - 16),
                HexFormat.fromHexDigitsToLong(id, end - 16, end));
    }

    private static int columnOfEvents(String name) {
        return EVENT_COLUMNS.stream().map(column -> column.name()).toList().indexOf(name);
    }

    @Override
    public void close() {
        landings().forEach(Landing::close);
    }
}
