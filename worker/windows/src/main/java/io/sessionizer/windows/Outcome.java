package io.sessionizer.windows;

import org.jspecify.annotations.Nullable;

/** What became of an event. Only a counted one has a window. */
public record Outcome(Kind kind, @Nullable WindowId window) {
    public static final Outcome DUPLICATE = new Outcome(Kind.DUPLICATE, null);
    public static final Outcome FILTERED = new Outcome(Kind.FILTERED, null);
    public static final Outcome TOO_LATE = new Outcome(Kind.TOO_LATE, null);

    public static final Outcome FORWARDED = new Outcome(Kind.FORWARDED, null);

    public enum Kind {
        COUNTED,
        /** To its user's key, which gives it one of the other outcomes. */
        FORWARDED,
        DUPLICATE,
        FILTERED,
        TOO_LATE
    }
}
