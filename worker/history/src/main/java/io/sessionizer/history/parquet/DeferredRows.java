package io.sessionizer.history.parquet;

import io.sessionizer.windows.bytes.ByteReader;
import io.sessionizer.windows.bytes.ByteWriter;
import io.sessionizer.windows.row.Column;
import io.sessionizer.windows.row.RowCodec;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Rows set aside by day: in memory up to a bound, and past it in a temporary file that no crash leaves behind. */
final class DeferredRows implements Closeable {
    private static final int MAX_BUFFERED_BYTES = 16 << 20;

    interface RowSink {
        void write(@Nullable Object[] row) throws IOException;
    }

    /** Some of one day's rows in the temporary file. */
    private record Run(long offset, int length) {}

    private static final class Day {
        final List<Run> spilled = new ArrayList<>();
        ByteWriter buffered = new ByteWriter();
    }

    private final List<Column> columns;
    private final Map<Integer, Day> days = new HashMap<>();
    private long bufferedBytes;
    private @Nullable FileChannel spill;

    DeferredRows(List<Column> columns) {
        this.columns = columns;
    }

    void add(int day, @Nullable Object[] row) throws IOException {
        ByteWriter buffered = days.computeIfAbsent(day, unused -> new Day()).buffered;
        int before = buffered.size();
        RowCodec.write(columns, row, buffered);
        bufferedBytes += buffered.size() - before;
        if (bufferedBytes > MAX_BUFFERED_BYTES) {
            spillAll();
        }
    }

    List<Integer> days() {
        return days.keySet().stream().sorted().toList();
    }

    /** Hands over a day's rows in the order they came, and forgets them. */
    void drain(int day, RowSink sink) throws IOException {
        Day rows = days.remove(day);
        if (rows == null) {
            return;
        }
        for (Run run : rows.spilled) {
            InputStream in = Channels.newInputStream(spill().position(run.offset()));
            replay(in.readNBytes(run.length()), sink);
        }
        bufferedBytes -= rows.buffered.size();
        replay(rows.buffered.toBytes(), sink);
    }

    @Override
    public void close() throws IOException {
        days.clear();
        if (spill != null) {
            spill.close();
        }
    }

    private void replay(byte[] encoded, RowSink sink) throws IOException {
        ByteReader in = new ByteReader(encoded);
        while (in.hasMore()) {
            sink.write(RowCodec.read(columns, in));
        }
    }

    private void spillAll() throws IOException {
        FileChannel file = spill();
        OutputStream out = Channels.newOutputStream(file.position(file.size()));
        for (Day day : days.values()) {
            if (day.buffered.size() > 0) {
                day.spilled.add(new Run(file.position(), day.buffered.size()));
                out.write(day.buffered.array(), 0, day.buffered.size());
                day.buffered = new ByteWriter();
            }
        }
        bufferedBytes = 0;
    }

    private FileChannel spill() throws IOException {
        if (spill == null) {
            spill = FileChannel.open(
                    Files.createTempFile("sessionizer-rows", null),
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DELETE_ON_CLOSE);
        }
        return spill;
    }
}
