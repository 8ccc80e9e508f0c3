package io.sessionizer.history.parquet;

import io.sessionizer.history.sort.RowsByTime;
import io.sessionizer.windows.row.Column;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import org.apache.iceberg.DataFile;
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
 * set aside and written in order at the end, so any order of rows gives whole files in bounded memory.
 */
public final class DayFiles {
    /** For all open files together. It also bounds a file's size, because Azure's client uploads from the heap. */
    public static final long MAX_OPEN_BYTES = 48 << 20;

    private static final Logger LOG = LoggerFactory.getLogger(DayFiles.class);

    /** Each open file holds a page and a dictionary for every column. */
    private static final int MAX_OPEN_FILES = 4;

    private static final int ROW_GROUP_BYTES = 16 << 20;
    private static final int ROWS_BETWEEN_SIZE_CHECKS = 16;
    private static final long MILLIS_PER_DAY = Duration.ofDays(1).toMillis();

    private record OpenFile(int day, DataWriter<@Nullable Object[]> writer) {}

    private final Table table;
    private final List<Column> columns;
    private final int dayIndex;
    private final String namePrefix;
    private final RowsByTime deferred;
    private final List<OpenFile> open = new ArrayList<>();
    private final List<DataFile> finished = new ArrayList<>();
    private final List<String> locations = new ArrayList<>();
    private boolean daysComeInTurn;
    private long rows;

    /** {@code columns} are in the order of a row's values; the table may have more. */
    public DayFiles(Table table, List<Column> columns, int dayIndex, String namePrefix) {
        this.table = table;
        this.columns = columns;
        this.dayIndex = dayIndex;
        this.namePrefix = namePrefix;
        this.deferred = new RowsByTime(columns, dayIndex);
    }

    /** From now on a day's rows come together, so a further day ends the oldest file and nothing is set aside. */
    public void expectDaysInTurn() {
        daysComeInTurn = true;
    }

    public void write(@Nullable Object[] row) {
        if (row.length != columns.size()) {
            throw new IllegalArgumentException("A row of table %s has %d values for %d columns"
                    .formatted(table.name(), row.length, columns.size()));
        }
        if (!(row[dayIndex] instanceof Long epochMillis)) {
            throw new IllegalArgumentException("A row of table %s has no time in %s"
                    .formatted(table.name(), columns.get(dayIndex).name()));
        }
        OpenFile file = fileOf(Math.toIntExact(Math.floorDiv(epochMillis, MILLIS_PER_DAY)));
        if (file == null) {
            deferred.add(row);
            return;
        }
        file.writer().write(row);
        if (++rows % ROWS_BETWEEN_SIZE_CHECKS == 0 && openBytes() > MAX_OPEN_BYTES) {
            finish(
                    daysComeInTurn
                            ? open.get(0)
                            : Collections.max(
                                    open,
                                    Comparator.comparingLong(
                                            each -> each.writer().length())));
        }
    }

    /** Writes what is left, and returns every file. */
    public List<DataFile> finish() {
        expectDaysInTurn();
        deferred.drain(this::write);
        deferred.close();
        List.copyOf(open).forEach(this::finish);
        return List.copyOf(finished);
    }

    /** Deletes every file, as far as it can. A file left behind is in no snapshot, so it only takes space. */
    public void discard() {
        boolean interrupted = Thread.interrupted(); // Or else no file could be closed.
        open.forEach(file -> cleanUp(file.writer()));
        open.clear();
        cleanUp(deferred);
        locations.forEach(location -> cleanUp(() -> table.io().deleteFile(location)));
        locations.clear();
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private void finish(OpenFile file) {
        open.remove(file);
        try {
            file.writer().close();
        } catch (IOException e) {
            throw cannotWrite(e);
        }
        finished.add(file.writer().toDataFile());
    }

    /** The day's open file, a new one if there is room, or else null. */
    private @Nullable OpenFile fileOf(int day) {
        for (OpenFile file : open) {
            if (file.day() == day) {
                return file;
            }
        }
        if (open.size() == MAX_OPEN_FILES) {
            if (!daysComeInTurn) {
                return null;
            }
            finish(open.get(0));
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

    private DataWriter<@Nullable Object[]> newWriter(int day) {
        PartitionData partition = new PartitionData(table.spec().partitionType());
        partition.set(0, day);
        String location = table.locationProvider()
                .newDataLocation(table.spec(), partition, namePrefix + UUID.randomUUID() + ".parquet");
        locations.add(location);
        try {
            return Parquet.writeData(table.io().newOutputFile(location))
                    .forTable(table)
                    .withPartition(partition)
                    .createWriterFunc((schema, file) -> new RowWriter(columns, schema, file))
                    .set(TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES, String.valueOf(ROW_GROUP_BYTES))
                    .build();
        } catch (IOException e) {
            throw cannotWrite(e);
        }
    }

    private UncheckedIOException cannotWrite(IOException cause) {
        return new UncheckedIOException("Cannot write to " + table.location(), cause);
    }

    private void cleanUp(Closeable step) {
        try {
            step.close();
        } catch (IOException | RuntimeException e) {
            LOG.debug("An abandoned landing may have left a file in {}, for maintain to delete", table.location(), e);
        }
    }
}
