package io.sessionizer.engines;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** A program that reads Iceberg. It runs in the folder that holds {@code .sessionizer}. */
interface Engine {
    /** Some of a table's rows. Both engines read the same language of conditions. */
    record Scan(String name, String table, String condition) {}

    String name();

    /**
     * Follows the manual's recipe, and writes JSON Lines in a folder under {@code out} for each scan, by its name, and
     * in {@code joined} for the join's {@code session_id} and {@code message_id}.
     *
     * @param way {@code catalog} or {@code path}
     */
    void read(String way, List<Scan> scans, Path out) throws IOException;
}
