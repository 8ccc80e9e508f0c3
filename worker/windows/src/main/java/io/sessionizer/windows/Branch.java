package io.sessionizer.windows;

import java.util.function.Predicate;

/** A named condition on a window. It is announced when it turns true, and withdrawn when it turns false. */
public record Branch<A>(String name, Stage at, Predicate<Result<A>> when) {
    /** The first stage of a window's life at which the condition is checked. */
    public enum Stage {
        UPDATE,
        END,
        FINAL
    }
}
