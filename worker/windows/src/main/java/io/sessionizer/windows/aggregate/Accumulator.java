package io.sessionizer.windows.aggregate;

import io.sessionizer.windows.bytes.ByteReader;
import io.sessionizer.windows.bytes.ByteWriter;
import org.jspecify.annotations.Nullable;

/** One aggregate's running total in one window. */
public interface Accumulator {
    /** The most values that an accumulator keeps. */
    int MAX_VALUES = 10_000;

    void add(Object value, Moment at);

    /** {@code other} is of the same kind, and is left as it is. */
    void merge(Accumulator other);

    @Nullable
    Object result();

    /** Whether a limit has cost the result its exactness. */
    default boolean isApproximate() {
        return false;
    }

    void write(ByteWriter out);

    /** Fills an empty accumulator. */
    void read(ByteReader in);
}
