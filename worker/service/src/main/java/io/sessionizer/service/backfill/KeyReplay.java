package io.sessionizer.service.backfill;

import static java.util.Objects.requireNonNull;

import io.sessionizer.service.plan.ExpressionFailures;
import io.sessionizer.service.plan.Reading;
import io.sessionizer.service.plan.Totals;
import io.sessionizer.service.plan.WindowPlan;
import io.sessionizer.windows.Announcement;
import io.sessionizer.windows.Key;
import io.sessionizer.windows.KeyState;
import io.sessionizer.windows.Origin;
import io.sessionizer.windows.Result;
import io.sessionizer.windows.Shape;
import io.sessionizer.windows.Stamp;
import io.sessionizer.windows.WindowId;
import io.sessionizer.windows.WindowIds;
import io.sessionizer.windows.WindowListener;
import io.sessionizer.windows.Windowing;
import io.sessionizer.windows.bytes.ByteReader;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Runs sorted {@link EventRecords} through their windows, as if each event arrived at its timestamp. One for each thread. */
final class KeyReplay implements WindowListener<Totals> {
    private static final Origin NOWHERE = new Origin(0, 0, 0);

    private final Backfill job;
    private final ResultRecords results;
    private final ExpressionFailures failures;
    private final Map<WindowPlan, IdentityHashMap<Shape, Windowing<Reading, Totals>>> windowings = new HashMap<>();
    private @Nullable Current current;

    private static final class Current {
        final WindowPlan window;
        final Shape shape;
        final Windowing<Reading, Totals> windowing;
        final KeyState<Totals> state;

        @Nullable
        WindowId openId;

        long openStart;
        long duplicates;

        Current(WindowPlan window, Shape shape, Windowing<Reading, Totals> windowing, Key key) {
            this.window = window;
            this.shape = shape;
            this.windowing = windowing;
            this.state = new KeyState<>(key);
        }
    }

    KeyReplay(Backfill job, ResultRecords results, ExpressionFailures failures) {
        this.job = job;
        this.results = results;
        this.failures = failures;
    }

    void accept(Sorter.Entry entry) {
        ByteReader in = entry.reader();
        in.skip(Long.BYTES);
        Current key = keyOf(job.plan().window(in.count()), in);
        long timestamp = in.sortable();
        Stamp stamp = new Stamp(timestamp, timestamp, in.fixed(), NOWHERE);
        Reading reading = key.window.aggregates().readReading(timestamp, in);
        if (key.state.alarm() < timestamp) {
            key.windowing.advance(key.state, timestamp);
        }
        WindowId id = key.windowing.add(key.state, reading, stamp).window();
        if (id == null) {
            key.duplicates++;
        } else if (job.output().wantsEvents()) {
            key.openStart = id.equals(key.openId) ? key.openStart : key.shape.startFor(timestamp);
            key.openId = id;
            results.addEvent(key.window, key.openStart, id, timestamp, in.block());
        }
    }

    void endKey() {
        if (current != null) {
            current.windowing.advance(current.state, Long.MAX_VALUE);
            job.tally(current.window).duplicates.add(current.duplicates);
            current = null;
        }
    }

    private Current keyOf(WindowPlan window, ByteReader in) {
        int length = in.count();
        int start = in.skip(length);
        if (current != null && current.window.equals(window)) {
            byte[] same = current.state.key().bytes();
            if (Arrays.equals(same, 0, same.length, in.array(), start, start + length)) {
                return current;
            }
        }
        endKey();
        Key key = Key.fromBytes(Arrays.copyOfRange(in.array(), start, start + length));
        Shape shape = window.shapeFor(key);
        Windowing<Reading, Totals> windowing = windowings
                .computeIfAbsent(window, unused -> new IdentityHashMap<>())
                .computeIfAbsent(
                        shape,
                        unused -> new Windowing<>(
                                window.fileRules(shape),
                                new WindowIds(job.tally(window).secret()),
                                this));
        current = new Current(window, shape, windowing, key);
        return current;
    }

    @Override
    public void announce(Announcement<Totals> announcement) {}

    @Override
    public void finish(Result<Totals> result) {
        WindowPlan window = requireNonNull(current).window;
        job.tally(window).rows.increment();
        job.tally(window).counted.add(result.eventCount());
        results.addRow(window, result, window.rows().rowOf(result, failures));
    }
}
