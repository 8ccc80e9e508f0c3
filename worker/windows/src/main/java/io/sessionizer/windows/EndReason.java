package io.sessionizer.windows;

/** Why a window holds no more events. */
public enum EndReason {
    TIMEOUT,
    MAX_DURATION,
    WINDOW_END
}
