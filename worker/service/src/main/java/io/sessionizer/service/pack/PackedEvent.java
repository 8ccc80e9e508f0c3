package io.sessionizer.service.pack;

import io.sessionizer.service.event.Slice;
import io.sessionizer.windows.Origin;

/**
 * An event as it was sent. It goes to the shard of each of its keys.
 *
 * @param home true on one of those shards, which records the event or its rejection; in a pack of hand-offs, on the last
 *     piece of each
 */
public record PackedEvent(Origin origin, long arrival, boolean home, Slice payload) {
    /** In place of an event's index: every event of the message. */
    public static final int WHOLE_MESSAGE = Integer.MAX_VALUE;

    /** Stands for the messages through this one, which passed the hub's retention unread. */
    public static PackedEvent expired(int source, long through) {
        return new PackedEvent(new Origin(source, through, WHOLE_MESSAGE), 0, true, Slice.of(""));
    }

    public boolean isExpiry() {
        return origin.index() == WHOLE_MESSAGE;
    }

    public PackedEvent asHome(boolean isHome) {
        return isHome == home ? this : new PackedEvent(origin, arrival, isHome, payload);
    }
}
