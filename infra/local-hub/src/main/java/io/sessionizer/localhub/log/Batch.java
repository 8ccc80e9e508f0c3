package io.sessionizer.localhub.log;

import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/**
 * Events that are stored together or not at all. One instance is filled again and again.
 *
 * <pre>
 * int   length of the whole batch
 * int   CRC-32C of all that follows
 * long  sequence number of the first event
 * long  enqueued time, in milliseconds
 * then for each event: an int length, and that many bytes
 * </pre>
 */
public final class Batch {
    static final int CHECKSUM_AT = 4;
    static final int SEQUENCE_AT = 8;
    static final int TIME_AT = 16;
    static final int HEADER_BYTES = 24;

    /** Room for a full-sized send of the smallest events, which grow most when stored. */
    static final int MAX_BYTES = 2 << 20;

    private final ByteBuffer bytes = ByteBuffer.allocate(MAX_BYTES).position(HEADER_BYTES);
    private int count;
    private int lastEventAt;

    public void clear() {
        bytes.clear().position(HEADER_BYTES);
        count = 0;
    }

    /** Returns the buffer to put the next event in; {@link #endEvent} completes it. */
    public ByteBuffer beginEvent() {
        lastEventAt = bytes.position();
        return bytes.putInt(0);
    }

    public void endEvent() {
        bytes.putInt(lastEventAt, bytes.position() - lastEventAt - Integer.BYTES);
        count++;
    }

    public int count() {
        return count;
    }

    /** Where the last event starts, counted from the first. */
    int lastEventDistance() {
        return lastEventAt - HEADER_BYTES;
    }

    ByteBuffer seal(long firstSequence, long enqueuedMillis) {
        ByteBuffer sealed = bytes.slice(0, bytes.position());
        sealed.putInt(0, sealed.limit()).putLong(SEQUENCE_AT, firstSequence).putLong(TIME_AT, enqueuedMillis);
        return sealed.putInt(CHECKSUM_AT, checksum(sealed));
    }

    static int checksum(ByteBuffer batch) {
        CRC32C crc = new CRC32C();
        crc.update(batch.slice(SEQUENCE_AT, batch.limit() - SEQUENCE_AT));
        return (int) crc.getValue();
    }
}
