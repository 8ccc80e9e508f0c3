package io.sessionizer.history.sort;

import io.sessionizer.history.disk.TemporaryFile;
import io.sessionizer.windows.bytes.ByteReader;
import io.sessionizer.windows.bytes.ByteWriter;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sorts more records than memory holds, by their bytes, within each of several partitions. Every record has at least
 * eight bytes. Each thread adds through its own {@link Writer}.
 */
public final class Sorter implements Closeable {
    private static final int READ_BYTES = 32 * 1024;

    /** A record where it lies. Most comparisons end at its first eight bytes. */
    @SuppressWarnings("ArrayRecordComponent")
    public record Entry(long prefix, byte[] array, int offset, int end) implements Comparable<Entry> {
        static Entry next(ByteReader in) {
            int length = in.count();
            int offset = in.skip(length);
            return new Entry(new ByteReader(in.array(), offset).sortable(), in.array(), offset, offset + length);
        }

        public ByteReader reader() {
            return new ByteReader(array, offset);
        }

        @Override
        public int compareTo(Entry other) {
            return prefix != other.prefix
                    ? Long.compare(prefix, other.prefix)
                    : Arrays.compareUnsigned(array, offset, end, other.array, other.offset, other.end);
        }
    }

    /** Whole records in order, small enough to hold one for each run. */
    private interface Block {
        byte[] load() throws IOException;
    }

    private final List<Queue<List<Block>>> runs;
    private final long bufferBytes;
    private @Nullable FileChannel file;

    /** {@code bufferBytes} is for each writer. */
    public Sorter(int partitions, long bufferBytes) {
        this.runs = Stream.<Queue<List<Block>>>generate(ConcurrentLinkedQueue::new)
                .limit(partitions)
                .toList();
        this.bufferBytes = bufferBytes;
    }

    public final class Writer {
        private final ByteWriter[] buffers =
                Stream.generate(ByteWriter::new).limit(runs.size()).toArray(ByteWriter[]::new);
        private long buffered;

        public void add(long hash, byte[] record, int offset, int length) {
            buffers[Math.floorMod(hash, buffers.length)].block(record, offset, length);
            buffered += length;
            if (buffered > bufferBytes) {
                sortBuffers(Sorter.this::toDisk);
            }
        }

        public void add(long hash, ByteWriter record) {
            add(hash, record.array(), 0, record.size());
        }

        /** What is left stays in memory, so small jobs never touch the disk. */
        public void finish() {
            sortBuffers(block -> {
                byte[] bytes = block.toBytes();
                return () -> bytes;
            });
            Arrays.setAll(buffers, unused -> new ByteWriter());
        }

        private void sortBuffers(Function<ByteWriter, Block> store) {
            for (int partition = 0; partition < buffers.length; partition++) {
                ByteWriter buffer = buffers[partition];
                if (buffer.size() > 0) {
                    runs.get(partition).add(sorted(buffer, store));
                }
                // A buffer that one hot key has swollen is let go.
                buffers[partition] = buffer.size() > 2 * bufferBytes / buffers.length ? new ByteWriter() : buffer;
                buffer.clear();
            }
            buffered = 0;
        }
    }

    private static List<Block> sorted(ByteWriter buffer, Function<ByteWriter, Block> store) {
        List<Entry> entries = new ArrayList<>();
        for (ByteReader in = new ByteReader(buffer.array()); in.position() < buffer.size(); ) {
            entries.add(Entry.next(in));
        }
        Collections.sort(entries);
        List<Block> run = new ArrayList<>();
        ByteWriter block = new ByteWriter(Math.min(buffer.size(), READ_BYTES) + 1024);
        for (int i = 0; i < entries.size(); i++) {
            Entry entry = entries.get(i);
            block.block(entry.array(), entry.offset(), entry.end() - entry.offset());
            if (block.size() >= READ_BYTES || i == entries.size() - 1) {
                run.add(store.apply(block));
                block.clear();
            }
        }
        return run;
    }

    private synchronized Block toDisk(ByteWriter block) {
        try {
            if (file == null) {
                file = TemporaryFile.open();
            }
            FileChannel channel = file;
            long position = channel.position();
            int length = block.size();
            Channels.newOutputStream(channel).write(block.array(), 0, length);
            return () -> {
                ByteBuffer bytes = ByteBuffer.allocate(length);
                while (bytes.hasRemaining()) {
                    if (channel.read(bytes, position + bytes.position()) <= 0) {
                        throw new EOFException("a temporary file was cut short");
                    }
                }
                return bytes.array();
            };
        } catch (IOException e) {
            throw new IllegalStateException(
                    "cannot write to the temporary folder %s (%s); name another with JAVA_OPTS=-Djava.io.tmpdir=DIR"
                            .formatted(System.getProperty("java.io.tmpdir"), e.getMessage()));
        }
    }

    /** Drains partitions until the counter, which other threads share, has passed them all. */
    public void drainEach(AtomicInteger next, Consumer<Entry> action) {
        for (int partition = next.getAndIncrement(); partition < runs.size(); partition = next.getAndIncrement()) {
            drain(partition, action);
        }
    }

    /** Hands over a partition's records in order, once every writer has finished, and forgets them. */
    public void drain(int partition, Consumer<Entry> action) {
        PriorityQueue<Run> merging = new PriorityQueue<>();
        for (List<Block> blocks = runs.get(partition).poll();
                blocks != null;
                blocks = runs.get(partition).poll()) {
            merging.add(new Run(blocks.iterator()));
        }
        while (!merging.isEmpty()) {
            Run run = merging.remove();
            Run rival = merging.peek();
            boolean more;
            do {
                action.accept(run.entry);
                more = run.advance();
            } while (more && (rival == null || run.compareTo(rival) <= 0));
            if (more) {
                merging.add(run);
            }
        }
    }

    private static final class Run implements Comparable<Run> {
        private final Iterator<Block> blocks;
        private ByteReader in = new ByteReader(new byte[0]);
        Entry entry;

        Run(Iterator<Block> blocks) {
            this.blocks = blocks;
            this.entry = next();
        }

        boolean advance() {
            boolean more = in.hasMore() || blocks.hasNext();
            entry = more ? next() : entry;
            return more;
        }

        private Entry next() {
            try {
                in = in.hasMore() ? in : new ByteReader(blocks.next().load());
                return Entry.next(in);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        public int compareTo(Run other) {
            return entry.compareTo(other.entry);
        }
    }

    @Override
    public synchronized void close() {
        try {
            if (file != null) {
                file.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
