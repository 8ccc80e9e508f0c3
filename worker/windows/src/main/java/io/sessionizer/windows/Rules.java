package io.sessionizer.windows;

import java.util.List;

/**
 * One window's definition. Durations are milliseconds.
 *
 * @param dedupe how long a message id is remembered; a tumbling window remembers it until final in any case
 */
public record Rules<E, A>(
        String name,
        Shape shape,
        long allowedLateness,
        boolean rejectsLate,
        long dedupe,
        Trigger trigger,
        Aggregate<E, A> aggregate,
        List<Branch<A>> branches) {}
