package io.sessionizer.service.shard;

import io.sessionizer.service.event.Event;
import io.sessionizer.service.event.EventReader;
import io.sessionizer.service.event.Parsed;
import io.sessionizer.service.event.Rejection;
import io.sessionizer.service.pack.Pack;
import io.sessionizer.service.pack.PackedEvent;
import io.sessionizer.service.plan.ExpressionFailures;
import io.sessionizer.service.plan.Plan;
import io.sessionizer.service.plan.Reading;
import io.sessionizer.service.plan.WindowPlan;
import io.sessionizer.service.state.Counter;
import io.sessionizer.service.state.ShardProgress;
import io.sessionizer.windows.Key;
import io.sessionizer.windows.Outcome;
import io.sessionizer.windows.Stamp;
import java.util.ArrayList;
import java.util.List;

/**
 * Applies a run of packs to a shard's keys. It uses no wall clock and no random number, and where the run begins or
 * ends changes nothing, so a replay says the same things at the same positions.
 */
final class ShardBatch {
    private static final Rejection TOO_LATE =
            new Rejection(Rejection.Reason.TOO_LATE, "the event arrived after allowed_lateness");

    /** A pack, as what there is to do once its keys are loaded, and the clock after it. */
    private record Unpacked(long position, List<Runnable> work, long clock) {}

    private final ShardContext context;
    private final Plan plan;
    private final StateCache cache;
    private final ShardProgress progress;
    private final Outputs outputs;
    private final List<ShardWindow> windows = new ArrayList<>();
    private final List<Unpacked> packs = new ArrayList<>();
    private final List<StateCache.Entry> due;
    private final Alarms alarms;
    private long eventsRead;

    /** Reads the packs, moves the progress past them, and tells the cache which keys it must load. */
    ShardBatch(ShardContext context, StateCache cache, ShardProgress progress, List<Pack> run, List<byte[]> dueKeys) {
        this.context = context;
        this.plan = cache.plan();
        this.cache = cache;
        this.progress = progress;
        this.outputs =
                new Outputs(plan, progress, run.stream().mapToInt(Pack::size).sum() * 7 / 4 + 1024);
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
            pack.work().forEach(Runnable::run);
            alarms.ringBefore(
                    pack.clock(), entry -> window(entry.key.window()).advance(cache.toChange(entry), pack.clock()));
        }
        progress.count(Counter.READ.total(), eventsRead);
        windows.forEach(window -> window.addCountsTo(progress));
        return outputs;
    }

    private void unpack(Pack pack) {
        Plan routedBy = context.plans().version(pack.header().configVersion());
        List<Runnable> work = new ArrayList<>();
        pack.forEachEvent(sent -> {
            if (progress.admit(sent.origin())) {
                eventsRead += sent.home() ? 1 : 0;
                read(sent, routedBy, work);
            }
        });
        progress.finish(pack);
        packs.add(new Unpacked(pack.position().sequence(), work, progress.pipelineClock()));
    }

    /** An event goes to the windows of the config that routed it, each under its newest rules. */
    private void read(PackedEvent sent, Plan routedBy, List<Runnable> work) {
        Parsed newest = plan.reader().read(sent.payload(), sent.arrival(), sent.origin());
        boolean recorded = !sent.home();

        for (WindowPlan routed : routedBy.windows()) {
            ShardWindow window = window(routed.number());
            EventReader reader = plan.readerFor(window.plan);
            Parsed parsed =
                    reader.equals(plan.reader()) ? newest : reader.read(sent.payload(), sent.arrival(), sent.origin());
            Key key = parsed instanceof Event event
                    ? window.plan.key().of(event, sent.home() ? outputs : ExpressionFailures.IGNORED)
                    : null;
            if (key != null && context.holds(key)) {
                deliver(window, key, (Event) parsed, sent, !recorded, work);
                recorded = true;
            } else if (key == null && sent.home()) {
                window.count(Counter.FILTERED, 1);
            }
        }
        if (!recorded) {
            reject(newest instanceof Rejection rejection ? rejection : routedBy.noKey(), sent, routedBy, work);
        }
    }

    /** Every window has counted it as filtered out, for want of a key. */
    private void reject(Rejection rejection, PackedEvent sent, Plan routedBy, List<Runnable> work) {
        for (WindowPlan routed : routedBy.windows()) {
            window(routed.number()).count(Counter.FILTERED, -1);
            window(routed.number()).count(Counter.REJECTED, 1);
        }
        work.add(() -> outputs.reject(rejection, null, sent));
    }

    /** The window that {@code records} an event puts it in history, so it must know a repeat even of one that it filters out. */
    private void deliver(
            ShardWindow window, Key key, Event event, PackedEvent sent, boolean records, List<Runnable> work) {
        Reading reading = window.plan.readingOf(event, outputs);
        if (reading == null && !records) {
            window.count(Counter.FILTERED, 1);
            return;
        }
        StateCache.Entry entry = cache.want(new StateKey(window.plan.number(), key));
        Stamp stamp = new Stamp(event.timestamp(), sent.arrival(), Stamp.hashOf(event.messageId()), sent.origin());
        work.add(() -> {
            long alarm = entry.state.alarm();
            Outcome outcome = window.add(cache.toChange(entry), reading, stamp);
            if (entry.state.alarm() != alarm) {
                alarms.watch(entry);
            }
            boolean tooLate = outcome.kind() == Outcome.Kind.TOO_LATE;
            if (tooLate) {
                outputs.reject(TOO_LATE, window.plan.name(), sent);
            }
            if (records
                    && outcome.kind() != Outcome.Kind.DUPLICATE
                    && !(tooLate && plan.windows().size() == 1)) {
                outputs.record(event, sent, outcome.window());
            }
        });
    }

    private ShardWindow window(int number) {
        while (windows.size() <= number) {
            windows.add(new ShardWindow(plan.window(windows.size()), context.ids(), outputs));
        }
        return windows.get(number);
    }
}
