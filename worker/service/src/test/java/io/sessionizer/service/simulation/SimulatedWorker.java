package io.sessionizer.service.simulation;

import io.sessionizer.service.hub.HubMessage;
import io.sessionizer.service.hub.Hubs;
import io.sessionizer.service.hub.Position;
import io.sessionizer.service.land.LandStep;
import io.sessionizer.service.pack.Pack;
import io.sessionizer.service.plan.Plan;
import io.sessionizer.service.route.RouteStep;
import io.sessionizer.service.route.Router;
import io.sessionizer.service.route.Source;
import io.sessionizer.service.shard.MissingPacksException;
import io.sessionizer.service.shard.ShardContext;
import io.sessionizer.service.shard.ShardLimits;
import io.sessionizer.service.shard.ShardStep;
import io.sessionizer.service.state.RedisShard;
import io.sessionizer.service.state.StaleStateException;
import io.sessionizer.windows.WindowIds;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;

/** A replica made of the real steps. Any number may read the same partition, as happens during a hand-over. */
final class SimulatedWorker implements RouteStep.Input {
    private final class ShardReader {
        final ShardStep step;
        final Deque<Pack> queue = new ArrayDeque<>();
        long read;

        ShardReader(int shard) {
            RedisShard redis = world.state.shard(shard);
            ShardLimits limits =
                    new ShardLimits(random.nextInt(1, 4000), random.nextInt(1, 30), random.nextInt(20_000));
            step = new ShardStep(
                    new ShardContext(shard, world.sharding, world.plans, new WindowIds(new byte[] {7}), limits),
                    redis,
                    world.hubs);
            read = redis.base().progress().position().sequence();
        }
    }

    private final Simulation world;
    private final Random random;
    private final Router router;
    private final RouteStep route;
    private final LandStep land;
    private final Map<Integer, Source> sources = new HashMap<>();
    private final Map<Integer, Long> sourcesRead = new HashMap<>();
    private final Map<Integer, ShardReader> shards = new HashMap<>();

    SimulatedWorker(Simulation world, Plan plan) {
        this.world = world;
        this.random = world.random;
        this.router = new Router(plan, world.sharding, random.nextBoolean() ? 3 : 1000);
        this.route = new RouteStep(router, this, world.state::progress, world.hubs);
        this.land = new LandStep(world.history, world.plans);
    }

    void read(int partition) {
        Source source = sources.computeIfAbsent(partition, unused -> {
            Position checkpoint = world.checkpoints.getOrDefault(partition, Position.BEFORE_ALL);
            sourcesRead.put(partition, checkpoint.sequence());
            return router.open(partition, checkpoint);
        });
        List<HubMessage> messages =
                world.hubs.read(Hubs.INPUT, partition, sourcesRead.get(partition), random.nextInt(1, 12));
        if (!messages.isEmpty() && router.hasRoomFor(source)) {
            router.route(source, messages);
            sourcesRead.merge(partition, (long) messages.size(), Long::sum);
        }
    }

    void send(boolean heartbeat) {
        route.run(heartbeat);
    }

    /** A plain overwrite, so a stale owner moves a checkpoint back. */
    void checkpoint() {
        route.drainCheckpoints(world.checkpoints::put);
    }

    void sessionize(int shard) {
        ShardReader reader = shards.computeIfAbsent(shard, ShardReader::new);
        for (HubMessage message : world.hubs.read(Hubs.SHARDS, shard, reader.read, random.nextInt(1, 20))) {
            reader.queue.add(new Pack(message));
            reader.read++;
        }
        try {
            reader.step.run(reader.queue);
        } catch (StaleStateException e) {
            // Fenced off. Its next step starts from what Redis holds.
        } catch (MissingPacksException e) {
            shards.remove(shard);
        }
    }

    boolean land(List<Integer> owned) {
        return land.run(owned.stream().map(world.state::shard).toList());
    }

    @Override
    public int partitionCount() {
        return world.hubs.partitions(Hubs.INPUT).size();
    }

    @Override
    public Map<Integer, Long> lastSequences(List<Integer> partitions) {
        Map<Integer, Long> last = partitions.stream()
                .collect(Collectors.toMap(
                        partition -> partition,
                        partition ->
                                world.hubs.partitions(Hubs.INPUT).get(partition).size() - 1L));
        world.passTime(); // Events slip in after the hub has answered.
        return last;
    }
}
