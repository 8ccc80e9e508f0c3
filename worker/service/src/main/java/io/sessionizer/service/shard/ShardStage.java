package io.sessionizer.service.shard;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import io.sessionizer.service.connect.Pipeline;
import io.sessionizer.service.hub.Checkpoints;
import io.sessionizer.service.hub.HubReader;
import io.sessionizer.service.hub.Hubs;
import io.sessionizer.service.hub.Position;
import io.sessionizer.service.hub.Subscription;
import io.sessionizer.service.state.RedisShard;
import io.sessionizer.service.support.Loop;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Runs this worker's shards on the real hubs. */
public final class ShardStage implements HubReader.Stage, AutoCloseable {
    private static final Subscription SHARDS = new Subscription(Hubs.SHARDS, Hubs.DEFAULT_GROUP, 1, null, 16);
    private static final Duration CHECKPOINT_EVERY = Duration.ofSeconds(10);

    private final Pipeline pipeline;
    private final HubReader reader;
    private final Checkpoints checkpoints;
    private final Multiset<Integer> owned = ConcurrentHashMultiset.create();
    private final List<Loop> loops = new ArrayList<>();

    public ShardStage(Pipeline pipeline) {
        this.pipeline = pipeline;
        this.reader = pipeline.reader(SHARDS, this);
        this.checkpoints = pipeline.checkpoints(SHARDS);
    }

    public void start() {
        reader.start();
        loops.add(Loop.every(
                CHECKPOINT_EVERY,
                "shard checkpoint",
                () -> owned().forEach(shard -> checkpoints.save(shard, startOf(shard)))));
    }

    public Set<Integer> owned() {
        return new TreeSet<>(owned.elementSet());
    }

    /** A shard's position is committed with its state, so Redis says where to resume. */
    @Override
    public Position startOf(int shard) {
        return pipeline.state().shard(shard).base().progress().position();
    }

    @Override
    public HubReader.Partition open(int shard) {
        ShardContext context = new ShardContext(
                shard,
                pipeline.sharding(),
                pipeline.plans(),
                pipeline.newIds(),
                ShardLimits.forShards(pipeline.sharding().shards()));
        RedisShard redis = pipeline.state().shard(shard);
        owned.add(shard);
        return new ShardRunner(
                redis,
                new ShardStep(context, redis, pipeline.hubs()),
                missing -> reread(shard, missing),
                () -> owned.remove(shard));
    }

    private void reread(int shard, MissingPacksException missing) {
        long oldest = requireNonNull(pipeline.hubs()
                        .describePartitions(Hubs.SHARDS, List.of(shard))
                        .get(shard))
                .getBeginningSequenceNumber();
        if (oldest > missing.needed()) {
            throw new IllegalStateException(
                    "shard %d has stopped: packs %d to %d passed the shards hub's retention before they were applied"
                            .formatted(shard, missing.needed(), oldest - 1));
        }
        reader.restart("Redis holds an earlier position for shard " + shard);
    }

    @Override
    public void close() {
        loops.forEach(Loop::close);
        reader.close();
    }
}
