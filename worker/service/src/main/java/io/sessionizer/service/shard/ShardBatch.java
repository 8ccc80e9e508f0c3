package io.sessionizer.service.shard;

import io.sessionizer.service.event.Event;
import io.sessionizer.service.event.Parsed;
import io.sessionizer.service.event.Rejection;
import io.sessionizer.service.pack.Pack;
import io.sessionizer.service.pack.PackedEvent;
import io.sessionizer.service.plan.Plan;
import io.sessionizer.service.plan.WindowPlan;
import io.sessionizer.service.state.Counter;
import io.sessionizer.service.state.ShardProgress;
import io.sessionizer.windows.Key;
import io.sessionizer.windows.Outcome;
import io.sessionizer.windows.Stamp;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Applies a run of packs to a shard's keys. It uses no wall clock and no random number, and where the run begins or
 * ends changes nothing, so a replay says the same things at the same positions.
 */
final class ShardBatch {
    private static final Rejection NO_KEY =
            new Rejection(Rejection.Reason.NO_IDENTITY, "the event has neither user_id nor anonymous_id");

    /** An event, and the keys of it that this shard holds. */
    private record Delivery(PackedEvent sent, Parsed parsed, List<StateCache.Entry> keys) {}

    /** A pack's new events, and the clock after it. */
    private record Unpacked(long position, List<Delivery> deliveries, long clock) {}

    private final ShardContext context;
    private final Plan plan;
    private final StateCache cache;
    private final ShardProgress progress;
    private final Outputs outputs;
    private final Map<Integer, ShardWindow> windows = new HashMap<>();
    private final List<Unpacked> packs = new ArrayList<>();
    private final List<StateCache.Entry> due;
    private final Alarms alarms;

    /** Reads the packs, moves the progress past them, and tells the cache which keys it must load. */
    ShardBatch(ShardContext context, StateCache cache, ShardProgress progress, List<Pack> run, List<byte[]> dueKeys) {
        this.context = context;
        this.plan = cache.plan();
        this.cache = cache;
        this.progress = progress;
        this.outputs = new Outputs(progress, run.stream().mapToInt(Pack::size).sum() * 7 / 4 + 1024);
        this.due =
                dueKeys.stream().map(key -> cache.want(StateKey.fromBytes(key))).toList();
        run.forEach(this::unpack);
        if (run.isEmpty()) {
            packs.add(new Unpacked(progress.position().sequence(), List.of(), progress.pipelineClock()));
        }
        this.alarms = new Alarms(progress.pipelineClock());
    }

    Outputs apply() {
        due.forEach(alarms::watch);
        for (Unpacked pack : packs) {
            outputs.at(pack.position());
            pack.deliveries().forEach(this::deliver);
            alarms.ringBefore(
                    pack.clock(), entry -> window(entry.key.window()).advance(cache.toChange(entry), pack.clock()));
        }
        windows.values().forEach(window -> window.addCountsTo(progress));
        return outputs;
    }

    private void unpack(Pack pack) {
        List<Delivery> deliveries = new ArrayList<>();
        pack.forEachEvent(sent -> {
            if (progress.admit(sent.origin())) {
                deliveries.add(read(sent));
            }
        });
        progress.finish(pack);
        progress.count(
                Counter.READ.total(),
                deliveries.stream().filter(delivery -> delivery.sent().home()).count());
        packs.add(new Unpacked(pack.position().sequence(), deliveries, progress.pipelineClock()));
    }

    private Delivery read(PackedEvent sent) {
        Parsed parsed = plan.reader().read(sent.payload(), sent.arrival(), sent.origin());
        List<StateCache.Entry> keys = new ArrayList<>(1);
        if (parsed instanceof Event event) {
            for (WindowPlan window : plan.windows()) {
                Key key = window.keyOf(event);
                if (key != null && context.holds(key)) {
                    keys.add(cache.want(new StateKey(window.number(), key)));
                }
            }
        }
        return new Delivery(sent, keys.isEmpty() && parsed instanceof Event ? NO_KEY : parsed, keys);
    }

    private void deliver(Delivery delivery) {
        PackedEvent sent = delivery.sent();
        if (delivery.parsed() instanceof Event event) {
            Stamp stamp = new Stamp(event.timestamp(), sent.arrival(), Stamp.hashOf(event.messageId()), sent.origin());
            boolean home = sent.home();
            for (StateCache.Entry entry : delivery.keys()) {
                long alarm = entry.state.alarm();
                Outcome outcome = window(entry.key.window()).add(cache.toChange(entry), event, stamp);
                if (entry.state.alarm() != alarm) {
                    alarms.watch(entry);
                }
                if (home && outcome.kind() != Outcome.Kind.DUPLICATE) {
                    outputs.record(event, sent, outcome.window());
                }
                home = false;
            }
        } else if (sent.home()) {
            outputs.reject((Rejection) delivery.parsed(), null, sent);
            plan.windows().forEach(window -> window(window.number()).count(Counter.REJECTED, 1));
        }
    }

    private ShardWindow window(int number) {
        return windows.computeIfAbsent(number, unused -> new ShardWindow(plan.window(number), context.ids(), outputs));
    }
}
