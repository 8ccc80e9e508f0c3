package io.sessionizer.history;

import static io.sessionizer.history.Visits.ids;
import static io.sessionizer.history.Visits.land;
import static io.sessionizer.history.Visits.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.sessionizer.windows.row.Column;
import io.sessionizer.windows.row.ColumnType;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** What history does wherever it is kept. */
abstract class HistoryContract {
    /** Another worker's view of the same, at first empty, history. */
    abstract History connect();

    /** The names of all files in the warehouse. */
    abstract List<String> files();

    private List<String> dataFiles() {
        return files().stream().filter(name -> name.endsWith(".parquet")).toList();
    }

    @Test
    void rowsAndPositionsLandTogether() {
        assertThat(connect().existing("visits")).isEmpty();
        HistoryTable table = connect().table(Visits.SHAPE);
        HistoryTable reader = connect().existing("visits").orElseThrow();
        assertThat(reader.landedPositions()).isEmpty();
        assertThat(ids(reader)).isEmpty();

        assertThat(land(table, -1, 2)).isTrue();

        assertThat(reader.landedPositions()).isEqualTo(Map.of(0, 2L));
        assertThat(ids(reader)).containsExactly(0L, 1L, 2L);
    }

    @Test
    void everyCommitCarriesTheOtherShardsPositions() {
        HistoryTable table = connect().table(Visits.SHAPE);
        land(table, -1, 0);
        try (Landing noRows = table.begin()) {
            assertThat(noRows.commit(Map.of(7, new Advance(-1, 70), 8, new Advance(-1, -1))))
                    .isTrue();
        }
        try (Landing noShards = table.begin()) {
            noShards.write(new Object[] {99L, 0L});
            assertThat(noShards.commit(Map.of())).isTrue();
        }
        table.iceberg().expireSnapshots().expireOlderThan(Long.MAX_VALUE).commit();

        assertThat(table.iceberg().snapshots()).hasSize(1);
        assertThat(table.landedPositions()).isEqualTo(Map.of(0, 0L, 7, 70L));
        assertThat(ids(table)).containsExactly(0L, 99L);
    }

    @Test
    void anOvertakenLandingLeavesNoFile() {
        HistoryTable stale = connect().table(Visits.SHAPE);
        land(connect().table(Visits.SHAPE), -1, 1);
        List<String> before = files();

        assertThat(land(stale, -1, 5)).isFalse();

        assertThat(files()).containsExactlyInAnyOrderElementsOf(before);
        assertThat(ids(stale)).containsExactly(0L, 1L);
    }

    @Test
    void aLandingClosedWithoutACommitLeavesNoFile() {
        try (Landing landing = connect().table(Visits.SHAPE).begin()) {
            for (long day = 0; day < 10; day++) {
                landing.write(new Object[] {day, day * Visits.DAY});
            }
        }
        assertThat(dataFiles()).isEmpty();
    }

    @Test
    void racingLandersLandEachRowOnce() {
        int shards = 2;
        long last = 5;
        // Two landers to a shard, so that commits both collide and compete; the two shards' landers share a handle.
        List<HistoryTable> tables =
                List.of(connect().table(Visits.SHAPE), connect().table(Visits.SHAPE));
        Race.run(2 * shards, racer -> {
            HistoryTable table = tables.get(racer / shards);
            int shard = racer % shards;
            long from;
            while ((from = table.landedPositions().getOrDefault(shard, -1L)) < last) {
                try (Landing landing = table.begin()) {
                    landing.write(new Object[] {(from + 1) * shards + shard, 0L});
                    landing.commit(Map.of(shard, new Advance(from, from + 1)));
                }
            }
        });

        List<Long> expected = LongStream.range(0, shards * (last + 1)).boxed().toList();
        assertThat(ids(tables.get(0))).isEqualTo(expected);
        assertThat(dataFiles()).hasSameSizeAs(expected);
    }

    @Test
    void racingWorkersCreateOneTableWithEveryonesColumns() {
        Race.run(4, racer -> {
            TableShape shape = Visits.shapeWith(Column.listOf("extra" + racer, ColumnType.TEXT));
            try (Landing landing = connect().table(shape).begin()) {
                landing.write(new Object[] {List.of("mine"), (long) racer, 0L});
                landing.commit(Map.of());
            }
        });

        assertThat(rows(connect().existing("visits").orElseThrow())).hasSize(4).allSatisfy(row -> {
            for (long racer = 0; racer < 4; racer++) {
                assertThat(row).containsEntry("extra" + racer, row.get("id").equals(racer) ? List.of("mine") : null);
            }
        });
    }
}
