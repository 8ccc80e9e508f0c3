package io.sessionizer.flink;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Takes the columns of one row in turn. */
interface Row {
    void text(String column, byte @Nullable [] value) throws IOException;

    void integer(String column, long value) throws IOException;

    void time(String column, long millis) throws IOException;

    void money(String column, long billionths) throws IOException;

    void flag(String column, boolean value) throws IOException;
}
