package io.sessionizer.history.parquet;

import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.parquet.Parquet;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sorts rows into a table's data files by day. The first few days are written as they come. Rows of further days are
 * set aside and written a day at a time at the end, so any order of rows gives whole files in bounded memory.
 */
public final class DayFiles {
    private static final Logger LOG = LoggerFactory.getLogger(DayFiles.class);

    /** Each open file holds a page and a dictionary for every column. */
    private static final int MAX_OPEN_FILES = 4;

    /** For all open files together. It also bounds a file's size, because Azure's client uploads from the heap. */
    private static final long MAX_OPEN_BYTES = 48 << 20;

    private static final int ROW_GROUP_BYTES = 16 << 20;
    private static final int ROWS_BETWEEN_SIZE_CHECKS = 16;
    private static final long MILLIS_PER_DAY = Duration.ofDays(1).toMillis();

    /** An event as it was sent: long, and never searched by range, so statistics would only cost time. */
    private static final String PAYLOAD = "payload";

    private record OpenFile(int day, DataWriter<@Nullable Object[]> writer) {}

    private final Table table;
    private final RowLayout layout;
    private final int dayIndex;
    private final DeferredRows deferred;
    private final List<OpenFile> open = new ArrayList<>();
    private final List<DataFile> finished = new ArrayList<>();
    private final List<String> locations = new ArrayList<>();
    private long rows;

    public DayFiles(Table table, RowLayout layout) {
        this.table = table;
        this.layout = layout;
        this.dayIndex = layout.indexOf(layout.dayColumn());
        this.deferred = new DeferredRows(layout.columns());
    }

    public void write(@Nullable Object[] row) throws IOException {
        if (row.length != layout.columns().size()) {
            throw new IllegalArgumentException("A row of table %s has %d values for %d columns"
                    .formatted(table.name(), row.length, layout.columns().size()));
        }
        if (!(row[dayIndex] instanceof Long epochMillis)) {
            throw new IllegalArgumentException(
                    "A row of table %s has no time in %s".formatted(table.name(), layout.dayColumn()));
        }
        int day = Math.toIntExact(Math.floorDiv(epochMillis, MILLIS_PER_DAY));
        OpenFile file = fileOf(day);
        if (file == null) {
            deferred.add(day, row);
            return;
        }
        file.writer().write(row);
        if (++rows % ROWS_BETWEEN_SIZE_CHECKS == 0 && openBytes() > MAX_OPEN_BYTES) {
            finish(Collections.max(
                    open, Comparator.comparingLong(each -> each.writer().length())));
        }
    }

    /** Writes what is left, and returns every file. */
    public List<DataFile> finish() throws IOException {
        for (OpenFile file : List.copyOf(open)) {
            finishDay(file.day());
        }
        for (int day : deferred.days()) {
            finishDay(day);
        }
        deferred.close();
        return List.copyOf(finished);
    }

    /** Deletes every file, as far as it can. A file left behind is in no snapshot, so it only takes space. */
    public void discard() {
        open.forEach(file -> cleanUp(file.writer()));
        open.clear();
        cleanUp(deferred);
        locations.forEach(location -> cleanUp(() -> table.io().deleteFile(location)));
        locations.clear();
    }

    private void finishDay(int day) throws IOException {
        deferred.drain(day, this::write);
        for (OpenFile file : List.copyOf(open)) {
            if (file.day() == day) {
                finish(file);
            }
        }
    }

    private void finish(OpenFile file) throws IOException {
        open.remove(file);
        file.writer().close();
        finished.add(file.writer().toDataFile());
    }

    /** The day's open file, a new one if there is room, or else null. */
    private @Nullable OpenFile fileOf(int day) throws IOException {
        for (OpenFile file : open) {
            if (file.day() == day) {
                return file;
            }
        }
        if (open.size() == MAX_OPEN_FILES) {
            return null;
        }
        OpenFile file = new OpenFile(day, newWriter(day));
        open.add(file);
        return file;
    }

    private long openBytes() {
        long bytes = 0;
        for (OpenFile file : open) {
            bytes += file.writer().length();
        }
        return bytes;
    }

    private DataWriter<@Nullable Object[]> newWriter(int day) throws IOException {
        PartitionData partition = new PartitionData(table.spec().partitionType());
        partition.set(0, day);
        String name = FileFormat.PARQUET.addExtension(UUID.randomUUID().toString());
        String location = table.locationProvider().newDataLocation(table.spec(), partition, name);
        locations.add(location);

        Parquet.DataWriteBuilder builder = Parquet.writeData(table.io().newOutputFile(location))
                .forTable(table)
                .withPartition(partition)
                .createWriterFunc((schema, file) -> new RowWriter(layout, schema, file))
                .set(TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES, String.valueOf(ROW_GROUP_BYTES));
        for (String unique : layout.uniqueColumns()) {
            builder.set(TableProperties.PARQUET_DICT_ENCODING_ENABLED_COLUMN_PREFIX + unique, "false");
        }
        if (layout.indexOf(PAYLOAD) >= 0) {
            builder.set(TableProperties.PARQUET_COLUMN_STATS_ENABLED_PREFIX + PAYLOAD, "false");
        }
        return builder.build();
    }

    private void cleanUp(Closeable step) {
        try {
            step.close();
        } catch (IOException | RuntimeException e) {
            LOG.warn("An abandoned landing may have left a file in {}", table.location(), e);
        }
    }
}
