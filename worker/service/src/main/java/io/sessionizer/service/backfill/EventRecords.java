package io.sessionizer.service.backfill;

import com.dynatrace.hash4j.hashing.Hashing;
import io.sessionizer.history.sort.Sorter;
import io.sessionizer.service.event.Event;
import io.sessionizer.service.event.Slice;
import io.sessionizer.service.ingest.FileScan;
import io.sessionizer.service.plan.ExpressionFailures;
import io.sessionizer.service.plan.Reading;
import io.sessionizer.service.plan.WindowPlan;
import io.sessionizer.windows.Key;
import io.sessionizer.windows.Stamp;
import io.sessionizer.windows.bytes.ByteWriter;
import org.jspecify.annotations.Nullable;

/** Writes each event's {@link EventRecord}s: those at a device's key apart, for they may turn out to be a user's. One for each thread. */
final class EventRecords implements FileScan.Handler {
    private final Backfill job;
    private final Sorter.Writer devices;
    private final Sorter.Writer otherKeys;
    private final ExpressionFailures failures;
    private final ByteWriter record = new ByteWriter();
    private final long[][] fingerprints;

    EventRecords(Backfill job, Sorter.Writer devices, Sorter.Writer otherKeys, ExpressionFailures failures) {
        this.job = job;
        this.devices = devices;
        this.otherKeys = otherKeys;
        this.failures = failures;
        this.fingerprints = new long[job.plan().windows().size()][2];
    }

    @Override
    public void accept(Event event, @Nullable Key[] keys, Slice json) {
        job.output().observe(event);
        for (WindowPlan window : job.windows()) {
            Key key = keys[window.number()];
            if (key != null) {
                write(window, key, event, json);
            }
        }
    }

    private void write(WindowPlan window, Key key, Event event, Slice json) {
        Reading reading = window.readingOf(event, failures);
        boolean atDevice = window.key().isDevice(event);
        if (reading == null && !atDevice) {
            return;
        }
        long keyHash = EventRecord.begin(
                record,
                window,
                key,
                event.timestamp(),
                atDevice ? event.userId() : null,
                Stamp.hashOf(event.messageId()));
        record.flag(reading != null);
        if (reading != null) {
            window.aggregates().writeReading(reading, record);
            if (job.output().wantsEvents()) {
                record.block(json.array(), json.offset(), json.length());
            }
        }
        (atDevice ? devices : otherKeys).add(keyHash, record);
        fingerprints[window.number()][0] += Hashing.komihash5_0().hashLongLongToLong(keyHash, event.timestamp());
        fingerprints[window.number()][1] += Hashing.komihash5_0().hashLongLongToLong(event.timestamp(), keyHash);
    }

    void finish() {
        devices.finish();
        otherKeys.finish();
        for (WindowPlan window : job.windows()) {
            job.tally(window).fingerprint[0].add(fingerprints[window.number()][0]);
            job.tally(window).fingerprint[1].add(fingerprints[window.number()][1]);
        }
    }
}
