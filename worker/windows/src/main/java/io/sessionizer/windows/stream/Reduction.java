package io.sessionizer.windows.stream;

import io.sessionizer.windows.Aggregate;
import java.util.function.BinaryOperator;
import java.util.function.Function;

/** An aggregate whose total is immutable. */
record Reduction<E, T>(T empty, Function<? super E, ? extends T> value, BinaryOperator<T> combine)
        implements Aggregate<E, T> {
    @Override
    public T add(T total, E event) {
        return combine.apply(total, value.apply(event));
    }

    @Override
    public T merge(T total, T other) {
        return combine.apply(total, other);
    }
}
