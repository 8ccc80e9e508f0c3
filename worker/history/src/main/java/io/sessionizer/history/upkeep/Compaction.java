package io.sessionizer.history.upkeep;

import io.sessionizer.history.HistoryTable;
import io.sessionizer.history.Revision;
import io.sessionizer.history.Span;
import io.sessionizer.history.TableShape;
import io.sessionizer.history.TableVersion;
import io.sessionizer.history.Warehouse;
import io.sessionizer.history.parquet.DayFiles;
import io.sessionizer.history.sort.RowsByTime;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;

/** Rewrites each day's small files as few, in order of time. Large ones stay, so no row is rewritten without end. */
public final class Compaction {
    private static final long SMALL_BYTES = DayFiles.MAX_OPEN_BYTES / 2;

    /** The most work that a crash can waste, give or take a day's. */
    private static final long BYTES_PER_COMMIT = 1L << 30;

    private Compaction() {}

    /** Returns how many files it replaced. */
    public static int run(HistoryTable table, Warehouse warehouse) {
        int replaced = 0;
        Set<Integer> daysDone = new HashSet<>();
        while (true) {
            try (Revision revision = table.revise().withDaysInTurn()) {
                int files = 0;
                long bytes = 0;
                for (List<DataFile> day : daysToCompact(revision.base(), warehouse)) {
                    if (bytes < BYTES_PER_COMMIT && daysDone.add(dayOf(day.get(0)))) {
                        rewrite(day, revision);
                        files += day.size();
                        bytes += day.stream()
                                .mapToLong(DataFile::fileSizeInBytes)
                                .sum();
                    }
                }
                if (files == 0) {
                    if (replaced > 0) {
                        table.mergeManifests();
                    }
                    return replaced;
                }
                revision.commitSameRows();
                replaced += files;
            }
        }
    }

    /** Files that were written before the folder moved are rewritten too, so that other engines find them again. */
    private static List<List<DataFile>> daysToCompact(TableVersion version, Warehouse warehouse) {
        Predicate<DataFile> moved = file -> !warehouse.resolve(file.location()).equals(file.location());
        return version.filesDuring(Span.ALWAYS).stream()
                .filter(moved.or(file -> file.fileSizeInBytes() < SMALL_BYTES))
                .collect(Collectors.groupingBy(Compaction::dayOf, TreeMap::new, Collectors.toList()))
                .values()
                .stream()
                .filter(day -> day.size() > 1 || moved.test(day.get(0)))
                .toList();
    }

    private static int dayOf(DataFile file) {
        return file.partition().get(0, Integer.class);
    }

    private static void rewrite(List<DataFile> files, Revision revision) {
        TableShape shape = revision.base().shape();
        try (RowsByTime rows = new RowsByTime(shape.columns(), shape.indexOf(shape.dayColumn()))) {
            for (DataFile file : files) {
                revision.base().read(file, shape.columns(), rows::add);
                revision.remove(file);
            }
            rows.drain(revision::add);
        }
    }
}
