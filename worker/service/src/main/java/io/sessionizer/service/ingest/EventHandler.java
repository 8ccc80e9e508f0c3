package io.sessionizer.service.ingest;

import io.sessionizer.service.event.Event;
import io.sessionizer.service.event.Rejection;
import io.sessionizer.service.event.Slice;
import io.sessionizer.service.pack.PackedEvent;
import io.sessionizer.windows.Key;
import org.jspecify.annotations.Nullable;

/** One thread's use of the events that a scan finds. */
public interface EventHandler {
    /** {@code keys} has one for each of the plan's windows, or null; at least one is set. It is reused. */
    void accept(Event event, @Nullable Key[] keys, PackedEvent sent);

    /** Returns whether the report should count it as rejected. */
    default boolean reject(Rejection rejection, Slice json) {
        return true;
    }

    default void chunkDone() {}
}
