package io.sessionizer.service.shard;

import io.sessionizer.service.event.Event;
import io.sessionizer.service.plan.Totals;
import io.sessionizer.service.plan.WindowPlan;
import io.sessionizer.service.state.Counter;
import io.sessionizer.service.state.ShardProgress;
import io.sessionizer.windows.KeyState;
import io.sessionizer.windows.Outcome;
import io.sessionizer.windows.Stamp;
import io.sessionizer.windows.WindowIds;
import io.sessionizer.windows.Windowing;
import java.util.EnumMap;
import java.util.Map;

/** One window during one step: its life cycle, and the count of what became of its events. */
final class ShardWindow {
    private final WindowPlan plan;
    private final Windowing<Event, Totals> windowing;
    private final Map<Counter, long[]> counts = new EnumMap<>(Counter.class);

    ShardWindow(WindowPlan plan, WindowIds ids, Outputs outputs) {
        this.plan = plan;
        this.windowing = new Windowing<>(plan.rules(), ids, outputs.listenerFor(plan));
    }

    Outcome add(KeyState<Totals> state, Event event, Stamp stamp) {
        int before = state.windowCount();
        Outcome outcome = windowing.add(state, event, stamp);
        count(Counter.OPEN, state.windowCount() - before);
        count(
                switch (outcome.kind()) {
                    case COUNTED -> Counter.COUNTED;
                    case DUPLICATE -> Counter.DUPLICATE;
                    case FILTERED -> Counter.FILTERED;
                    case TOO_LATE -> Counter.REJECTED;
                },
                1);
        return outcome;
    }

    void advance(KeyState<Totals> state, long clock) {
        int before = state.windowCount();
        windowing.advance(state, clock);
        count(Counter.OPEN, state.windowCount() - before);
    }

    void count(Counter counter, int change) {
        counts.computeIfAbsent(counter, unused -> new long[1])[0] += change;
    }

    void addCountsTo(ShardProgress progress) {
        counts.forEach((counter, count) -> progress.count(counter.of(plan.name()), count[0]));
    }
}
