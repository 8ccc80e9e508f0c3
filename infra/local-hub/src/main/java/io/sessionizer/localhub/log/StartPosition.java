package io.sessionizer.localhub.log;

/** Reading starts at the first event whose {@code field} is greater than {@code after}. */
public record StartPosition(Field field, long after) {
    public static final StartPosition EARLIEST = new StartPosition(Field.SEQUENCE, -1);

    /** A field of a {@link Stamp}. */
    public enum Field {
        SEQUENCE,
        OFFSET,
        ENQUEUED_TIME
    }

    /** Whether this names an event later than {@code last}. A time names no event, so it may lie ahead. */
    public boolean isBeyond(Stamp last) {
        return field != Field.ENQUEUED_TIME && after > valueIn(last);
    }

    boolean includes(Stamp stamp) {
        return valueIn(stamp) > after;
    }

    private long valueIn(Stamp stamp) {
        return switch (field) {
            case SEQUENCE -> stamp.sequence();
            case OFFSET -> stamp.offset();
            case ENQUEUED_TIME -> stamp.enqueuedMillis();
        };
    }
}
