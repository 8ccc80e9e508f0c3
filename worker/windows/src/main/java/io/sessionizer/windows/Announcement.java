package io.sessionizer.windows;

import org.jspecify.annotations.Nullable;

/**
 * News of a window.
 *
 * @param number counts the window's announcements, so that it and the window's id name this one
 * @param branch the branch's name, for the two branch kinds
 */
public record Announcement<A>(
        Kind kind, Result<A> result, int number, @Nullable String branch) {
    public enum Kind {
        START,
        UPDATE,
        RETRACT,
        END,
        MERGED,
        BRANCH,
        BRANCH_RETRACT,
        /** Its customer is being forgotten, and nothing more will be said of it. */
        ERASED
    }
}
