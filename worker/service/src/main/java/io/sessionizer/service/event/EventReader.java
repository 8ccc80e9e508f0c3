package io.sessionizer.service.event;

import io.sessionizer.windows.Origin;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoField;
import org.jspecify.annotations.Nullable;

/** Turns the bytes of one event into an {@link Event} or a {@link Rejection}. */
public final class EventReader {
    public static final int MAX_EVENT_BYTES = 512 * 1024;

    private static final long MAX_AHEAD_MILLIS = Duration.ofMinutes(5).toMillis();
    private static final int INDEX_BITS = 20;

    private final InputMapping mapping;
    private final JsonFields wanted;
    private final int slotCount;

    /** Slots past those of {@code wanted} stay null. */
    public EventReader(InputMapping mapping, JsonFields wanted, int slotCount) {
        this.mapping = mapping;
        this.wanted = wanted;
        this.slotCount = slotCount;
    }

    public Parsed read(Slice json, long arrival, Origin origin) {
        if (json.length() > MAX_EVENT_BYTES) {
            return new Rejection(
                    Rejection.Reason.TOO_LARGE,
                    "the event is over %d KB; the payload here is its start".formatted(MAX_EVENT_BYTES / 1024));
        }
        @Nullable Object[] fields = new Object[slotCount];
        Rejection malformed = wanted.read(json, fields);
        if (malformed != null) {
            return malformed;
        }
        Object stated = mapping.timestamp().from(fields);
        boolean missing = stated == null || (stated instanceof String text && Ids.isNone(text));
        Instant time = stated == null || missing ? null : Timestamps.parse(stated, mapping.zone());
        if (stated != null && !missing && time == null) {
            return new Rejection(
                    Rejection.Reason.BAD_TIMESTAMP,
                    Rejection.quote(stated) + " is neither an ISO 8601 time nor an epoch number");
        }
        try {
            return time == null || time.toEpochMilli() - MAX_AHEAD_MILLIS > arrival
                    ? event(fields, arrival, (origin.sequence() << INDEX_BITS) + origin.index(), true)
                    : event(fields, time.toEpochMilli(), time.get(ChronoField.NANO_OF_SECOND) % 1_000_000, false);
        } catch (Ids.BadId e) {
            return new Rejection(Rejection.Reason.BAD_ID, String.valueOf(e.getMessage()));
        }
    }

    private Event event(@Nullable Object[] fields, long timestamp, long tiebreak, boolean replaced) {
        return new Event(
                Ids.of("user_id", mapping.userId().from(fields)),
                Ids.of("anonymous_id", mapping.anonymousId().from(fields)),
                Ids.of("message_id", mapping.messageId().from(fields)),
                Ids.of("event", mapping.name().from(fields)),
                Ids.of("channel", mapping.channel().from(fields)),
                timestamp,
                tiebreak,
                replaced,
                fields);
    }
}
