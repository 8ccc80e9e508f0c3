package io.sessionizer.service.event;

import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** Where an event's standard fields come from. */
public record InputMapping(
        Source userId,
        Source anonymousId,
        Source messageId,
        Source name,
        Source channel,
        Source timestamp,
        ZoneId zone) {
    /** Computes a standard field from the slots of a {@link FieldSlots}. */
    public interface Source {
        @Nullable
        Object from(@Nullable Object[] fields);
    }
}
