package io.sessionizer.service.erasure;

import io.sessionizer.history.HistoryTable;
import io.sessionizer.history.Span;
import io.sessionizer.history.upkeep.Expiry;
import io.sessionizer.history.upkeep.Orphans;
import io.sessionizer.service.connect.Pipeline;
import io.sessionizer.service.erased.Mark;
import io.sessionizer.service.event.EventReader;
import io.sessionizer.service.event.Slice;
import io.sessionizer.service.hub.Hubs;
import io.sessionizer.service.hub.Outgoing;
import io.sessionizer.service.land.Drain;
import io.sessionizer.service.pack.PackHeader;
import io.sessionizer.service.pack.PackedEvent;
import io.sessionizer.service.pack.Packs;
import io.sessionizer.service.pack.Sharding;
import io.sessionizer.service.plan.Plan;
import io.sessionizer.service.rows.Tables;
import io.sessionizer.service.state.PipelineProgress;
import io.sessionizer.service.state.RedisShard;
import io.sessionizer.service.upkeep.Turn;
import io.sessionizer.windows.Origin;
import io.sessionizer.windows.bytes.ByteWriter;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Carries out the waiting erasures, all in one pass. Every step can be repeated, so after a crash any worker starts over. */
public final class Eraser {
    public static final Duration LOOK_EVERY = Duration.ofSeconds(2);

    private static final Logger LOG = LoggerFactory.getLogger(Eraser.class);
    private static final Duration POLL = Duration.ofMillis(250);

    /** An API lists history's files every second, and should stop reading the old ones before they go. */
    private static final Duration FOR_QUERIES_TO_MOVE_ON = Duration.ofSeconds(3);

    private final Pipeline pipeline;
    private final Erasures erasures;

    public Eraser(Pipeline pipeline) {
        this.pipeline = pipeline;
        this.erasures = new Erasures(pipeline.storage().registry());
    }

    public void eraseWaiting() throws InterruptedException {
        if (erasures.pending().isEmpty()) {
            return;
        }
        try (Turn unused = Turn.take(pipeline.storage().registry(), "an erasure")) {
            List<Erasures.Request> requests = erasures.pending();
            if (!requests.isEmpty()) {
                erasures.complete(erase(requests));
                LOG.info("Erasures done: {}", requests);
            }
        }
    }

    private List<Receipt> erase(List<Erasures.Request> requests) throws InterruptedException {
        awaitInputSoFar();
        // An event that has arrived may be stamped a little ahead.
        Function<Erasures.Request, Mark> markOf = request -> new Mark(
                request.anonymous() ? Mark.Kind.DEVICE : Mark.Kind.USER,
                request.customer(),
                Span.before(request.at() + EventReader.MAX_AHEAD_MILLIS));
        List<Mark> customers = requests.stream().map(markOf).distinct().toList();

        int tombstones = purgeShards(customers);
        Plan plan = pipeline.plans().latest().orElseThrow();
        Tables.existing(pipeline.history(), plan).forEach(HistoryTable::fenceEarlierWriters);
        Footprint found = new Footprint(pipeline.history(), plan, customers);
        tombstones = found.visits().isEmpty() ? tombstones : purgeShards(found.visits());
        Map<Mark, Receipt.Removed> removed = new HistoryEraser(pipeline.history(), plan, found).removeAll();

        Thread.sleep(FOR_QUERIES_TO_MOVE_ON.toMillis());
        for (HistoryTable table : Tables.existing(pipeline.history(), plan)) {
            Expiry.allButCurrent(table.iceberg());
            new Orphans(table.iceberg(), pipeline.warehouse()).deleteAllWithRows();
        }
        awaitSnapshotsWith(tombstones);
        long now = System.currentTimeMillis();
        return requests.stream()
                .map(request ->
                        request.receipt(now, removed.getOrDefault(markOf.apply(request), Receipt.Removed.NOTHING)))
                .toList();
    }

    /** A login that is still on the hub decides whose the anonymous events before it are. */
    private void awaitInputSoFar() throws InterruptedException {
        String input = pipeline.plans().latest().orElseThrow().input().hub();
        Map<Integer, Long> ends = pipeline.hubs().lastSequences(input);
        waitUntil(() -> {
            PipelineProgress progress = pipeline.state().progress();
            return ends.entrySet().stream()
                    .allMatch(end -> progress.source(end.getKey()).through() >= end.getValue());
        });
    }

    /** It goes through each shard's log, so that a replay purges at the same point. Then history gets what was theirs. Returns how many tombstones there are. */
    private int purgeShards(List<Mark> marks) throws InterruptedException {
        int tombstones = pipeline.tombstones().add(marks);
        pipeline.hubs().publish(packsOf(marks, tombstones, pipeline.sharding()));
        Map<Integer, Long> purgedAt = pipeline.hubs().lastSequences(Hubs.SHARDS);
        waitUntil(() -> pipeline.state().shards().stream()
                .allMatch(shard ->
                        shard.base().progress().position().sequence() >= purgedAt.getOrDefault(shard.shard(), -1L)));
        // Now the logs also have every hand-off that was under way.
        Map<Integer, Long> ends = pipeline.hubs().lastSequences(Hubs.SHARDS);
        Drain.through(pipeline, shard -> ends.getOrDefault(shard, -1L));
        return tombstones;
    }

    public static List<Outgoing> packsOf(List<Mark> marks, int tombstones, Sharding sharding) {
        Packs packs = new Packs(sharding, 0);
        for (Mark mark : marks) {
            ByteWriter bytes = new ByteWriter();
            mark.write(bytes);
            IntStream.range(0, sharding.shards())
                    .forEach(shard ->
                            packs.add(shard, new PackedEvent(Origin.NOWHERE, 0, false, Slice.of(bytes.toBytes()))));
        }
        return packs.build(PackHeader.ofErasure(tombstones), false);
    }

    private void awaitSnapshotsWith(int tombstones) throws InterruptedException {
        for (RedisShard shard : pipeline.state().shards()) {
            waitUntil(() -> pipeline.snapshots()
                    .latest(shard.shard())
                    .filter(latest -> latest.progress().tombstones() >= tombstones)
                    .isPresent());
            pipeline.snapshots().deleteOlder(shard.shard());
        }
    }

    private static void waitUntil(BooleanSupplier condition) throws InterruptedException {
        while (!condition.getAsBoolean()) {
            Thread.sleep(POLL.toMillis());
        }
    }
}
