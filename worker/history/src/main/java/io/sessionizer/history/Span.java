package io.sessionizer.history;

/** The epoch milliseconds from {@code from} up to, and not including, {@code until}. */
public record Span(long from, long until) {
    public static final Span ALWAYS = new Span(Long.MIN_VALUE, Long.MAX_VALUE);

    public static Span before(long until) {
        return new Span(Long.MIN_VALUE, until);
    }

    public static Span at(long time) {
        return between(time, time);
    }

    /** Both times included. */
    public static Span between(long first, long last) {
        return new Span(first, last + 1);
    }

    public boolean holds(long time) {
        return from <= time && time < until;
    }

    public boolean holds(Span other) {
        return from <= other.from && other.until <= until;
    }

    public boolean overlaps(Span other) {
        return from < other.until && other.from < until;
    }

    /** The least span that holds both. */
    public Span with(Span other) {
        return new Span(Math.min(from, other.from), Math.max(until, other.until));
    }
}
