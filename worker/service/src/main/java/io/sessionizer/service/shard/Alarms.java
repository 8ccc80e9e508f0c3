package io.sessionizer.service.shard;

import java.util.PriorityQueue;
import java.util.function.Consumer;

/** The keys whose alarms may ring during one step, in (time, key) order. */
final class Alarms {
    private record Alarm(long time, StateCache.Entry entry) implements Comparable<Alarm> {
        @Override
        public int compareTo(Alarm other) {
            return time != other.time ? Long.compare(time, other.time) : entry.key.compareTo(other.entry.key);
        }
    }

    private final PriorityQueue<Alarm> queue = new PriorityQueue<>();
    private final long horizon;

    /** {@code horizon} is the clock at the end of the step. */
    Alarms(long horizon) {
        this.horizon = horizon;
    }

    void watch(StateCache.Entry entry) {
        if (entry.state.alarm() < horizon) {
            queue.add(new Alarm(entry.state.alarm(), entry));
        }
    }

    void ringBefore(long clock, Consumer<StateCache.Entry> ring) {
        while (!queue.isEmpty() && queue.element().time() < clock) {
            Alarm alarm = queue.remove();
            if (alarm.time() == alarm.entry().state.alarm()) {
                ring.accept(alarm.entry());
            }
        }
    }
}
