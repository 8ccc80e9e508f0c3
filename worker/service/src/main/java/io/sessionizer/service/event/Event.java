package io.sessionizer.service.event;

import org.jspecify.annotations.Nullable;

/**
 * An event's standard fields, and whichever others the config reads.
 *
 * @param fields by the slots of a {@link FieldSlots}
 * @param tiebreak orders events of one millisecond
 * @param timestampReplaced whether the timestamp was missing or too far ahead, and is the arrival instead
 */
@SuppressWarnings("ArrayRecordComponent")
public record Event(
        @Nullable String userId,
        @Nullable String anonymousId,
        @Nullable String messageId,
        @Nullable String name,
        @Nullable String channel,
        long timestamp,
        long tiebreak,
        boolean timestampReplaced,
        @Nullable Object[] fields)
        implements Parsed {}
