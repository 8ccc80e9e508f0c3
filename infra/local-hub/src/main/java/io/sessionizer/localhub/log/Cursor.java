package io.sessionizer.localhub.log;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;

/** One reader's place in a partition. It holds one buffer, however far behind it is. */
public final class Cursor implements Closeable {
    private final PartitionLog log;
    private final StartPosition start;
    private SegmentReader reader;

    Cursor(PartitionLog log, SegmentReader reader, StartPosition start) {
        this.log = log;
        this.reader = reader;
        this.start = start;
    }

    /** Moves to the next event, or returns false, without touching a file, if there is none yet. */
    public boolean next() throws IOException {
        while (reader.stamp().sequence() < log.last().sequence()) {
            if (!reader.next()) {
                reader.close();
                reader = log.readAfter(reader.segment());
            } else if (start.includes(reader.stamp())) {
                return true;
            }
        }
        return false;
    }

    public Stamp stamp() {
        return reader.stamp();
    }

    /** The event's bytes, valid until the next move. */
    public ByteBuffer event() {
        return reader.event();
    }

    @Override
    public void close() throws IOException {
        reader.close();
    }
}
