package io.sessionizer.service.plan;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The settings that decide what a session is. Fields are dotted paths; null means the standard spellings. */
public record Config(
        long timeoutMillis,
        long latenessMillis,
        @Nullable String user,
        @Nullable String time,
        @Nullable String channel) {
    public static final Duration DEFAULT_TIMEOUT = Duration.ofMinutes(30);

    public static Config withTimeout(Duration timeout) {
        return new Config(timeout.toMillis(), defaultLateness(timeout).toMillis(), null, null, null);
    }

    public static Duration defaultLateness(Duration timeout) {
        return Duration.ofMillis(Math.max(timeout.toMillis(), 60_000));
    }
}
