package io.sessionizer.service.imports;

import io.sessionizer.history.Span;
import io.sessionizer.service.backfill.Backfill;
import io.sessionizer.service.erased.Marks;
import io.sessionizer.service.ingest.EventHandler;
import io.sessionizer.service.ingest.FileScan;
import io.sessionizer.service.plan.Plan;
import io.sessionizer.windows.TumblingShape;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.concurrent.atomic.LongAdder;

/** The files' events that are history's to take: those before {@code history.from}, but for erased customers'. */
final class FileEvents implements Backfill.Source {
    private final FileScan scan;
    private final Plan plan;
    private final Marks erased;
    private final LongAccumulator first = new LongAccumulator(Math::min, Long.MAX_VALUE);
    private final LongAccumulator last = new LongAccumulator(Math::max, Long.MIN_VALUE);
    private final LongAdder afterCut = new LongAdder();

    FileEvents(FileScan scan, Plan plan, Marks erased) {
        this.scan = scan;
        this.plan = plan;
        this.erased = erased;
    }

    @Override
    public void run(EventHandler handler) throws IOException {
        scan.run((event, keys, sent) -> {
            if (event.timestamp() >= plan.history().from()) {
                afterCut.increment();
                return;
            }
            first.accumulate(event.timestamp());
            last.accumulate(event.timestamp());
            if (!erased.covers(event)) {
                handler.accept(event, keys, sent);
            } else if (event.userId() != null) {
                // A login still makes its visit's anonymous events the erased user's, and so takes them out with it.
                Arrays.setAll(keys, i -> plan.windows().get(i).key().isDevice(event) ? keys[i] : null);
                handler.accept(event, keys, sent.asHome(false));
            }
        });
    }

    /** The whole days that the events fall in, up to the cut. */
    Optional<Span> days() {
        TumblingShape day = new TumblingShape(Duration.ofDays(1).toMillis(), plan.zone());
        return first.get() > last.get()
                ? Optional.empty()
                : Optional.of(new Span(
                        day.startFor(first.get()),
                        Math.min(day.endFor(last.get()), plan.history().from())));
    }

    long afterCut() {
        return afterCut.sum();
    }
}
