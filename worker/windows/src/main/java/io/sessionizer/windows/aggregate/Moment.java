package io.sessionizer.windows.aggregate;

/** An event's place in time. {@code tiebreak} orders the events of one millisecond. */
public record Moment(long timestamp, long tiebreak) implements Comparable<Moment> {
    @Override
    public int compareTo(Moment other) {
        return timestamp != other.timestamp
                ? Long.compare(timestamp, other.timestamp)
                : Long.compare(tiebreak, other.tiebreak);
    }
}
