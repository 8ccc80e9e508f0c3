package io.sessionizer.localhub.log;

/** Where and when an event was stored. No field ever decreases along a partition. */
public record Stamp(long sequence, long offset, long enqueuedMillis) {
    /** Stands for the last event of a partition that never had one. */
    static final Stamp NONE = new Stamp(-1, -1, 0);
}
