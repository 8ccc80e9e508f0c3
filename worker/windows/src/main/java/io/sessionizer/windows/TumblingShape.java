package io.sessionizer.windows;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;

/** Fixed {@code [start, end)} windows, aligned to the epoch. Whole days follow the zone's midnights. */
public record TumblingShape(long size, ZoneId zone) implements Shape {
    /** Lets the events in flight at the boundary make the first result. */
    private static final long END_DELAY = 2_000;

    private static final long DAY = Duration.ofDays(1).toMillis();

    public TumblingShape {
        if (size <= 0) {
            throw new IllegalArgumentException("a tumbling window's size must be above zero");
        }
    }

    @Override
    public long startFor(long timestamp) {
        return boundary(timestamp, 0);
    }

    @Override
    public long endFor(long timestamp) {
        return boundary(timestamp, 1);
    }

    public boolean followsZone() {
        return size % DAY == 0;
    }

    private long boundary(long timestamp, int windowsAhead) {
        if (!followsZone()) {
            return (Math.floorDiv(timestamp, size) + windowsAhead) * size;
        }
        long days = size / DAY;
        long day = LocalDate.ofInstant(Instant.ofEpochMilli(timestamp), zone).toEpochDay();
        return LocalDate.ofEpochDay((Math.floorDiv(day, days) + windowsAhead) * days)
                .atStartOfDay(zone)
                .toInstant()
                .toEpochMilli();
    }

    @Override
    public boolean covers(long start, long end, long timestamp) {
        return start <= timestamp && timestamp < end;
    }

    @Override
    public boolean adjoins(long end, long nextStart) {
        return false;
    }

    @Override
    public boolean allows(long start, long end) {
        return true;
    }

    @Override
    public long endsAt(long end, long lastArrival, long pending) {
        return Math.min(pending, Math.max(end, lastArrival) + END_DELAY);
    }

    @Override
    public long settledAt(long end, long lastArrival) {
        return Math.max(end, lastArrival);
    }

    @Override
    public long forgetsBefore(long now, long earliestEnd) {
        return Math.min(now, earliestEnd);
    }

    @Override
    public EndReason endReason() {
        return EndReason.WINDOW_END;
    }

    @Override
    public long defaultLateness() {
        return size;
    }
}
