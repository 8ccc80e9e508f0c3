package io.sessionizer.windows;

/** What sets sessions and tumbling windows apart. Times are epoch milliseconds; all else is in {@link Windowing}. */
public sealed interface Shape permits SessionShape, TumblingShape {
    /** The start of the window that an event opens. */
    long startFor(long timestamp);

    long endFor(long timestamp);

    /** Whether the window takes the event with no change to its bounds. */
    boolean covers(long start, long end, long timestamp);

    /** Whether a window that ends at {@code end} and one that starts at {@code nextStart} belong together. */
    boolean adjoins(long end, long nextStart);

    boolean allows(long start, long end);

    /** When the end is announced, after an arrival. {@code pending} is the earlier answer, if it is still to come. */
    long endsAt(long end, long lastArrival, long pending);

    /** When the wait for late events begins. */
    long settledAt(long end, long lastArrival);

    /** Message ids kept until before this time are forgotten, given the end of the key's earliest window. */
    long forgetsBefore(long now, long earliestEnd);

    EndReason endReason();

    /** The allowed lateness, unless one is given. */
    long defaultLateness();
}
