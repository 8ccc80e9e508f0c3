package io.sessionizer.windows;

import io.sessionizer.windows.bytes.ByteReader;
import io.sessionizer.windows.bytes.ByteWriter;

/** How a value is saved with a window's state. */
public interface Codec<T> {
    void write(T value, ByteWriter out);

    T read(ByteReader in);
}
