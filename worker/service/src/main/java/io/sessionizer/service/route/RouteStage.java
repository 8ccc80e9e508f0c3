package io.sessionizer.service.route;

import io.sessionizer.service.connect.Pipeline;
import io.sessionizer.service.hub.Checkpoints;
import io.sessionizer.service.hub.HubMessage;
import io.sessionizer.service.hub.HubReader;
import io.sessionizer.service.hub.Hubs;
import io.sessionizer.service.hub.Position;
import io.sessionizer.service.hub.Subscription;
import io.sessionizer.service.plan.Plan;
import io.sessionizer.service.support.Loop;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** Runs routing on the real hubs: a reader for the input, a thread that sends, and one that saves checkpoints. */
public final class RouteStage implements HubReader.Stage, RouteStep.Input, AutoCloseable {
    /** A deadline on a silent hub fires within three of these and the claim's margin. */
    private static final Duration HEARTBEAT = Duration.ofMillis(750);

    private static final Duration BETWEEN_ROUNDS = Duration.ofMillis(50);
    private static final Duration UPKEEP_EVERY = Duration.ofSeconds(5);

    private final Hubs hubs;
    private final Subscription input;
    private final Checkpoints checkpoints;
    private final Router router;
    private final RouteStep step;
    private final HubReader reader;
    private final Map<Integer, Position> starts = new ConcurrentHashMap<>();
    private final List<Loop> loops = new ArrayList<>();
    private volatile int partitionCount;
    private long nextHeartbeat = System.nanoTime();

    public RouteStage(Pipeline pipeline, Plan plan) {
        hubs = pipeline.hubs();
        input = new Subscription(plan.input().hub(), plan.input().consumerGroup(), 1_000, Duration.ofMillis(40), 4_000);
        checkpoints = pipeline.checkpoints(input);
        router = new Router(plan, pipeline.sharding(), Router.DEFAULT_MAX_EVENTS_AHEAD);
        step = new RouteStep(router, this, pipeline.state()::progress, hubs);
        reader = pipeline.reader(input, this);
        partitionCount = hubs.partitionCount(input.hub());
    }

    public void start() {
        reader.start();
        loops.add(Loop.start("route", this::send));
        loops.add(Loop.every(UPKEEP_EVERY, "checkpoint", this::keepUp));
    }

    private void send() throws InterruptedException {
        router.awaitEvents(nextHeartbeat);
        long began = System.nanoTime();
        boolean heartbeat = began - nextHeartbeat >= 0;
        step.run(heartbeat);
        nextHeartbeat = heartbeat ? began + HEARTBEAT.toNanos() : nextHeartbeat;
        TimeUnit.NANOSECONDS.sleep(began + BETWEEN_ROUNDS.toNanos() - System.nanoTime());
    }

    private void keepUp() {
        int now = hubs.partitionCount(input.hub());
        if (now > partitionCount) {
            partitionCount = now;
            reader.restart("it has " + now + " partitions now");
        }
        step.drainCheckpoints(checkpoints::save);
    }

    @Override
    public Position startOf(int partition) {
        Position checkpoint = checkpoints.load(partition);
        starts.put(partition, checkpoint);
        return checkpoint;
    }

    @Override
    public HubReader.Partition open(int partition) {
        Source source = router.open(partition, starts.getOrDefault(partition, Position.BEFORE_ALL));
        return new HubReader.Partition() {
            @Override
            public void accept(List<HubMessage> messages) throws InterruptedException {
                router.awaitRoomFor(source);
                router.route(source, messages);
            }

            @Override
            public void close() {
                router.close(source);
            }
        };
    }

    @Override
    public int partitionCount() {
        return partitionCount;
    }

    @Override
    public Map<Integer, Long> lastSequences(List<Integer> partitions) {
        return hubs.lastSequences(input.hub(), partitions);
    }

    /** Saves checkpoints first, so that the next owner repeats little. */
    @Override
    public void close() {
        loops.forEach(Loop::close);
        try (reader) {
            step.drainCheckpoints(checkpoints::save);
        }
    }
}
