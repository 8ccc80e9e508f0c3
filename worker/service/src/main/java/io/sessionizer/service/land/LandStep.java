package io.sessionizer.service.land;

import io.sessionizer.history.Advance;
import io.sessionizer.history.History;
import io.sessionizer.history.HistoryTable;
import io.sessionizer.history.TableShape;
import io.sessionizer.service.plan.Plan;
import io.sessionizer.service.plan.Plans;
import io.sessionizer.service.plan.WindowPlan;
import io.sessionizer.service.rows.EventRows;
import io.sessionizer.service.rows.RejectedRows;
import io.sessionizer.service.rows.StagedRows;
import io.sessionizer.service.state.RedisShard;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Lands some shards' staged rows, in one commit for each table. Each table records how far it holds each shard, so rows
 * that a crash, a replay or another lander brings again are left out.
 */
public final class LandStep {
    private final History history;
    private final Plans plans;
    private final Map<TableShape, HistoryTable> tables = new HashMap<>();

    public LandStep(History history, Plans plans) {
        this.history = history;
        this.plans = plans;
    }

    /** Creates the plan's tables, or adds their new columns, so that readers find them before any row lands. */
    public void prepare(Plan plan) {
        Stream.concat(
                        Stream.of(EventRows.TABLE, RejectedRows.TABLE),
                        plan.windows().stream().map(WindowPlan::table))
                .forEach(this::table);
    }

    /** Returns whether rows that could land now are left. */
    public boolean run(List<RedisShard> shards) {
        IdentityHashMap<TableShape, TableLanding> landings = new IdentityHashMap<>();
        Map<RedisShard, Long> covered = new LinkedHashMap<>();
        boolean rowsLeft = false;
        try {
            Plan plan = null;
            for (RedisShard shard : shards) {
                List<StagedRows> staged =
                        shard.stagedRows().stream().map(StagedRows::new).toList();
                if (staged.isEmpty()) {
                    covered.put(
                            shard, Advance.NOTHING_LANDED); // Trimming nothing still tells the shard that it has room.
                    continue;
                }
                // A commit has one shape, so rows of another config version wait for the next.
                plan = plan == null ? plans.version(staged.get(0).configVersion()) : plan;
                int version = plan.version();
                List<StagedRows> fitting = staged.stream()
                        .takeWhile(rows -> rows.configVersion() == version)
                        .toList();
                rowsLeft |= fitting.size() < staged.size();
                if (!fitting.isEmpty()) {
                    covered.put(shard, write(plan, shard.shard(), fitting, landings));
                }
            }
            for (TableLanding landing : landings.values()) {
                if (!landing.commit()) {
                    return true;
                }
            }
        } finally {
            landings.values().forEach(TableLanding::close);
        }
        covered.forEach(RedisShard::trimStaged);
        return rowsLeft;
    }

    private long write(
            Plan plan, int shard, List<StagedRows> staged, IdentityHashMap<TableShape, TableLanding> landings) {
        long through = staged.get(staged.size() - 1).completeThrough();
        for (StagedRows rows : staged) {
            rows.forEach(
                    plan,
                    (shape, position, row) -> landings.computeIfAbsent(shape, unused -> new TableLanding(table(shape)))
                            .write(shard, position, through, row));
        }
        return through;
    }

    private HistoryTable table(TableShape shape) {
        return tables.computeIfAbsent(shape, history::table);
    }
}
