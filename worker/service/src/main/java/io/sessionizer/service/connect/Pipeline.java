package io.sessionizer.service.connect;

import io.sessionizer.history.History;
import io.sessionizer.history.Warehouse;
import io.sessionizer.service.hub.Checkpoints;
import io.sessionizer.service.hub.HubReader;
import io.sessionizer.service.hub.Hubs;
import io.sessionizer.service.hub.SoleOwnership;
import io.sessionizer.service.hub.Subscription;
import io.sessionizer.service.pack.Sharding;
import io.sessionizer.service.plan.Plans;
import io.sessionizer.service.state.RedisState;
import io.sessionizer.windows.WindowIds;
import java.time.Duration;
import redis.clients.jedis.UnifiedJedis;

/** A pipeline's services, connected and checked. */
public final class Pipeline implements AutoCloseable {
    private final Hubs hubs;
    private final UnifiedJedis redis;
    private final Storage storage;
    private final PipelineIdentity identity;
    private final RedisState state;
    private final Plans plans;
    private final History history;
    private final Duration landEvery;

    public Pipeline(Connections connections) {
        connections.requireAll();
        String name = connections.pipelineName();
        landEvery = connections.landEvery();
        hubs = connections.hubs();
        redis = connections.redis();
        storage = connections.storage();
        identity = PipelineIdentity.of(storage.registry(), Connections.partitionsOf(hubs, Hubs.SHARDS));
        state = new RedisState(redis, name, identity.shards());
        plans = new Plans(storage.registry());
        history = new History(storage.registry(), storage.warehouse());
    }

    public Hubs hubs() {
        return hubs;
    }

    public RedisState state() {
        return state;
    }

    public Plans plans() {
        return plans;
    }

    public History history() {
        return history;
    }

    public Warehouse warehouse() {
        return storage.warehouse();
    }

    public Duration landEvery() {
        return landEvery;
    }

    public Sharding sharding() {
        return new Sharding(identity.shards());
    }

    public WindowIds newIds() {
        return identity.newIds();
    }

    public HubReader reader(Subscription subscription, HubReader.Stage stage) {
        return new HubReader(hubs, storage.ownership(), subscription, stage);
    }

    public Checkpoints checkpoints(Subscription subscription) {
        return new Checkpoints(storage.registry(), storage.ownership(), hubs, subscription);
    }

    /** For a reader that no scaler watches. */
    public Checkpoints privateCheckpoints(String hub, String reader) {
        return new Checkpoints(
                storage.registry(), new SoleOwnership(), hubs, new Subscription(hub, reader, 1, null, 1));
    }

    @Override
    public void close() {
        hubs.close();
        redis.close();
    }
}
