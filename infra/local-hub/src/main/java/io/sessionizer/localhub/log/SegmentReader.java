package io.sessionizer.localhub.log;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/** Steps through the events of one segment, verifying each batch before it shows any part of it. */
final class SegmentReader implements Closeable {
    private static final int READ_BYTES = 128 << 10;

    private final Segment segment;
    private final FileChannel channel;
    private ByteBuffer readAhead = ByteBuffer.allocate(READ_BYTES).flip();
    private ByteBuffer batch = ByteBuffer.allocate(0);
    private ByteBuffer event = batch;
    private long verifiedBytes = Segment.HEADER_BYTES;
    private long batchOffset;
    private long nextSequence;
    private Stamp stamp;

    SegmentReader(Segment segment) throws IOException {
        this.segment = segment;
        this.channel = FileChannel.open(segment.file());
        this.stamp = segment.before();
    }

    /** Moves to the next event, or returns false if the file has no more for now. */
    boolean next() throws IOException {
        if (!batch.hasRemaining() && !nextBatch()) {
            return false;
        }
        long offset = batchOffset + batch.position() - Batch.HEADER_BYTES;
        stamp = new Stamp(nextSequence++, offset, batch.getLong(Batch.TIME_AT));
        int length = batch.getInt();
        event = take(batch, length);
        return true;
    }

    Segment segment() {
        return segment;
    }

    Stamp stamp() {
        return stamp;
    }

    ByteBuffer event() {
        return event;
    }

    long verifiedBytes() {
        return verifiedBytes;
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }

    private boolean nextBatch() throws IOException {
        if (!fill(Batch.HEADER_BYTES)) {
            if (readAhead.hasRemaining()) {
                throw damaged();
            }
            return false;
        }
        int length = readAhead.getInt(readAhead.position());
        if (length <= Batch.HEADER_BYTES || length > Batch.MAX_BYTES || !fill(length)) {
            throw damaged();
        }
        ByteBuffer candidate = take(readAhead, length);
        if (candidate.getInt(Batch.CHECKSUM_AT) != Batch.checksum(candidate)) {
            throw damaged();
        }
        batch = candidate.position(Batch.HEADER_BYTES);
        nextSequence = batch.getLong(Batch.SEQUENCE_AT);
        batchOffset = segment.offsetAt(verifiedBytes);
        verifiedBytes += length;
        return true;
    }

    private boolean fill(int needed) throws IOException {
        while (readAhead.remaining() < needed) {
            long from = verifiedBytes + readAhead.remaining();
            readAhead = needed > readAhead.capacity()
                    ? ByteBuffer.allocate(needed + READ_BYTES).put(readAhead)
                    : readAhead.compact();
            int read = channel.read(readAhead, from);
            readAhead.flip();
            if (read < 0) {
                return false;
            }
        }
        return true;
    }

    private DamagedLogException damaged() {
        return new DamagedLogException(segment.file(), verifiedBytes);
    }

    private static ByteBuffer take(ByteBuffer from, int length) {
        ByteBuffer taken = from.slice(from.position(), length);
        from.position(from.position() + length);
        return taken;
    }
}
