package io.sessionizer.service.land;

import io.sessionizer.history.History;
import io.sessionizer.service.plan.Plans;
import io.sessionizer.service.state.RedisShard;
import io.sessionizer.service.state.RedisState;
import java.time.Duration;
import java.util.List;

/** Lands rows now, for a job that cannot wait for the workers' schedule. Any number of landers may work side by side. */
public final class Drain {
    private static final Duration PAUSE = Duration.ofMillis(100);

    private Drain() {}

    /** Returns once history holds every row that the shards have made so far. */
    public static void allShards(RedisState state, History history, Plans plans) throws InterruptedException {
        LandStep step = new LandStep(new IcebergTables(history), plans);
        for (RedisShard shard : state.shards()) {
            long position = shard.base().progress().position().sequence();
            while (shard.staged().landedThrough() < position) {
                if (!step.run(List.of(shard)) && shard.staged().landedThrough() < position) {
                    Thread.sleep(PAUSE.toMillis());
                }
            }
        }
    }
}
