package io.sessionizer.service.backfill;

import com.dynatrace.hash4j.hashing.Hashing;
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

/** Writes events as records that sort by key and then by time. One for each thread. */
final class EventRecords implements FileScan.Handler {
    private final Backfill job;
    private final Sorter.Writer out;
    private final ExpressionFailures failures;
    private final ByteWriter record = new ByteWriter();
    private final long[][] fingerprints;

    EventRecords(Backfill job, Sorter.Writer out, ExpressionFailures failures) {
        this.job = job;
        this.out = out;
        this.failures = failures;
        this.fingerprints = new long[job.plan().windows().size()][2];
    }

    @Override
    public void accept(Event event, @Nullable Key[] keys, Slice json) {
        job.output().observe(event);
        for (WindowPlan window : job.windows()) {
            Key key = keys[window.number()];
            Reading reading = key == null ? null : window.readingOf(event, failures);
            if (key != null && reading != null) {
                long keyHash = Hashing.komihash5_0().hashBytesToLong(key.bytes());
                record.clear();
                record.sortable(keyHash);
                record.unsigned(window.number());
                record.block(key.bytes());
                record.sortable(event.timestamp());
                record.fixed(Stamp.hashOf(event.messageId()));
                window.aggregates().writeReading(reading, record);
                if (job.output().wantsEvents()) {
                    record.block(json.array(), json.offset(), json.length());
                }
                out.add(keyHash, record);
                fingerprints[window.number()][0] +=
                        Hashing.komihash5_0().hashLongLongToLong(keyHash, event.timestamp());
                fingerprints[window.number()][1] +=
                        Hashing.komihash5_0().hashLongLongToLong(event.timestamp(), keyHash);
            }
        }
    }

    void finish() {
        out.finish();
        for (WindowPlan window : job.windows()) {
            job.tally(window).fingerprint[0].add(fingerprints[window.number()][0]);
            job.tally(window).fingerprint[1].add(fingerprints[window.number()][1]);
        }
    }
}
