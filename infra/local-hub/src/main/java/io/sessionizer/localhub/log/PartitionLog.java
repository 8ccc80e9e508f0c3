package io.sessionizer.localhub.log;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The segments of one partition.
 *
 * <p>One thread appends and reads. Another may call {@link #maintain}, which waits for the disk without holding up the
 * first. A new segment is begun only when every full one is on disk, so a power cut can tear the last two at most, and
 * opening verifies only those.
 */
public final class PartitionLog implements Closeable {
    static final int SEGMENT_BYTES = 16 << 20;

    /** A quiet partition begins a segment this often per retention period, so that its events expire too. */
    private static final int SEGMENTS_PER_RETENTION = 4;

    private final Path directory;
    private final NavigableMap<Long, Segment> segments;
    private SegmentWriter writer;
    private @Nullable SegmentWriter unsyncedPredecessor;
    private boolean dirty = true;
    private volatile Stamp last;

    public static PartitionLog open(Path directory) throws IOException {
        NavigableMap<Long, Segment> segments = readSegments(Files.createDirectories(directory));
        Segment newest = segments.lastEntry().getValue();
        var previous = segments.lowerEntry(newest.baseOffset());
        if (previous != null) {
            try (SegmentWriter recovered = SegmentWriter.recover(previous.getValue())) {
                recovered.sync();
                if (recovered.endOffset() != newest.baseOffset()) {
                    Files.delete(segments.pollLastEntry().getValue().file());
                }
            }
        }
        return new PartitionLog(directory, segments);
    }

    private PartitionLog(Path directory, NavigableMap<Long, Segment> segments) throws IOException {
        this.directory = directory;
        this.segments = segments;
        this.writer = SegmentWriter.recover(segments.lastEntry().getValue());
        this.last = writer.last();
    }

    /** Hands the batch to the operating system: once this returns, it outlives the process. */
    public synchronized void append(Batch batch, long nowMillis) throws IOException {
        if (writer.size() >= SEGMENT_BYTES) {
            beginSegment();
        }
        writer.append(batch, nowMillis);
        last = writer.last();
        dirty = true;
    }

    /** The last event ever appended, even if it has expired. */
    public Stamp last() {
        return last;
    }

    /** The sequence number of the oldest event kept, or of the next to come if none is. */
    public synchronized long firstSequence() {
        return segments.firstEntry().getValue().before().sequence() + 1;
    }

    public synchronized Cursor read(StartPosition start) throws IOException {
        Segment from = segments.descendingMap().values().stream()
                .filter(segment -> !start.includes(segment.before()))
                .findFirst()
                .orElse(segments.firstEntry().getValue());
        return new Cursor(this, new SegmentReader(from), start);
    }

    /** Flushes to disk, and deletes the segments whose events have all expired. */
    public void maintain(Duration retention, long nowMillis) throws IOException {
        synchronized (this) {
            if (writer.hasEventBefore(nowMillis - retention.toMillis() / SEGMENTS_PER_RETENTION)) {
                beginSegment();
            }
        }
        sync();
        for (Path file = pollExpired(nowMillis - retention.toMillis());
                file != null;
                file = pollExpired(nowMillis - retention.toMillis())) {
            Files.delete(file);
        }
    }

    @Override
    public void close() throws IOException {
        try (SegmentWriter ignored = writer) {
            sync();
        }
    }

    /** Opens the oldest segment kept that is newer than the given one. */
    synchronized SegmentReader readAfter(Segment segment) throws IOException {
        var next = segments.higherEntry(segment.baseOffset());
        if (next == null) {
            throw new DamagedLogException(segment.file(), Files.size(segment.file()));
        }
        return new SegmentReader(next.getValue());
    }

    private void beginSegment() throws IOException {
        if (unsyncedPredecessor != null) {
            return;
        }
        Segment segment = Segment.create(directory, writer.endOffset(), last);
        SegmentWriter next = new SegmentWriter(segment);
        segments.put(segment.baseOffset(), segment);
        unsyncedPredecessor = writer;
        writer = next;
        dirty = true;
    }

    private void sync() throws IOException {
        SegmentWriter current;
        SegmentWriter predecessor;
        synchronized (this) {
            if (!dirty && unsyncedPredecessor == null) {
                return;
            }
            dirty = false;
            current = writer;
            predecessor = unsyncedPredecessor;
        }
        current.sync();
        if (predecessor != null) {
            predecessor.sync();
            predecessor.close();
            synchronized (this) {
                unsyncedPredecessor = null;
            }
        }
    }

    private synchronized @Nullable Path pollExpired(long cutoffMillis) {
        var second = segments.higherEntry(segments.firstKey());
        boolean expired = second != null && second.getValue().before().enqueuedMillis() < cutoffMillis;
        // Until it is on disk, the newest header cannot be trusted to carry the numbering on alone.
        boolean needed = unsyncedPredecessor != null && segments.size() == 2;
        return expired && !needed ? segments.pollFirstEntry().getValue().file() : null;
    }

    private static NavigableMap<Long, Segment> readSegments(Path directory) throws IOException {
        List<Path> files;
        try (Stream<Path> listing = Files.list(directory)) {
            files = listing.filter(file -> file.toString().endsWith(Segment.SUFFIX))
                    .sorted()
                    .toList();
        }
        NavigableMap<Long, Segment> segments = new TreeMap<>();
        for (Path file : files) {
            if (file.equals(files.get(files.size() - 1)) && Segment.isUnfinished(file)) {
                Files.delete(file);
            } else {
                Segment segment = Segment.read(file);
                segments.put(segment.baseOffset(), segment);
            }
        }
        if (segments.isEmpty()) {
            segments.put(0L, Segment.create(directory, 0, Stamp.NONE));
        }
        return segments;
    }
}
