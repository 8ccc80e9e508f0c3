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
    public PackedEvent asHome(boolean isHome) {
        return isHome == home ? this : new PackedEvent(origin, arrival, isHome, payload);
    }
}
