package io.sessionizer.windows;

/**
 * What a window computes from its events. Events come in any order and sessions merge, so the total must not depend
 * on either.
 *
 * @param <E> an event
 * @param <A> the running total
 */
public interface Aggregate<E, A> {
    A empty();

    /** May change and return {@code total}. */
    A add(A total, E event);

    /** May change and return {@code total}, but neither changes {@code other} nor shares anything mutable with it. */
    A merge(A total, A other);
}
