package io.sessionizer.windows;

import java.util.List;

/**
 * The life of a key's windows: events open, extend and merge them, and the clock ends them and makes them final.
 * Given the same calls it gives the same results, for it has no clock or state of its own.
 */
public final class Windowing<E, A> {
    /** Past this many windows on one key, the earliest becomes final at once. */
    public static final int MAX_WINDOWS_PER_KEY = 20_000;

    private final Rules<E, A> rules;
    private final Shape shape;
    private final WindowIds ids;
    private final Announcer<A> announcer;

    public Windowing(Rules<E, A> rules, WindowIds ids, WindowListener<A> listener) {
        this.rules = rules;
        this.shape = rules.shape();
        this.ids = ids;
        this.announcer = new Announcer<>(rules, listener);
    }

    public Outcome add(KeyState<A> state, E event, Stamp stamp) {
        long from = shape.startFor(stamp.timestamp());
        long to = shape.endFor(stamp.timestamp());
        if (isRepeat(state, stamp)) {
            return Outcome.DUPLICATE;
        }
        boolean late = stamp.arrival() - to > rules.allowedLateness();
        if (late && rules.rejectsLate()) {
            return Outcome.TOO_LATE;
        }

        List<Window<A>> joined = joinedBy(state, stamp.timestamp());
        int joinedCount = joined.size();
        List<WindowId> absorbed = joinedCount > 1 ? List.of(joined.get(1).id) : List.of();
        Window<A> window = joinedCount == 0 ? open(state, stamp, from, to) : mergeAll(state.key, joined);
        window.late |= late;
        count(window, event, stamp, from, to);
        setDeadlines(state, window, stamp.arrival());

        if (joinedCount == 0) {
            announcer.start(state.key, window);
        } else if (joinedCount > 1) {
            announcer.merged(state.key, window, absorbed);
        }
        announcer.grew(state.key, window);
        if (state.windows.size() > MAX_WINDOWS_PER_KEY) {
            fire(state.key, state.windows.remove(0), Window.NEVER);
        }
        return new Outcome(Outcome.Kind.COUNTED, window.id);
    }

    /** Notes an event that the window's filter leaves out, so that its repeat is known. */
    public Outcome pass(KeyState<A> state, Stamp stamp) {
        return isRepeat(state, stamp) ? Outcome.DUPLICATE : Outcome.FILTERED;
    }

    /** Fires every deadline strictly before {@code clock}, and sets the key's alarm anew. */
    public void advance(KeyState<A> state, long clock) {
        state.alarm = KeyState.NO_ALARM;
        state.windows.removeIf(window -> fire(state.key, window, clock));
        state.windows.forEach(window -> state.wakeBy(window.nextDeadline()));
        state.recentIds.forgetBefore(shape.forgetsBefore(clock, state.earliestEnd()));
        if (state.windows.isEmpty() && !state.recentIds.isEmpty()) {
            state.wakeBy(state.recentIds.lastExpiry());
        }
    }

    /** Returns whether the window became final. */
    private boolean fire(Key key, Window<A> window, long clock) {
        if (window.updatesAt < Math.min(clock, window.endsAt)) {
            announcer.update(key, window);
        }
        if (window.endsAt < clock) {
            announcer.end(key, window);
        }
        boolean isFinal = window.endsAt == Window.NEVER && window.finalAt < clock;
        if (isFinal) {
            announcer.finish(key, window);
        }
        return isFinal;
    }

    private boolean isRepeat(KeyState<A> state, Stamp stamp) {
        if (stamp.messageHash() == Stamp.NO_MESSAGE_ID) {
            return false;
        }
        if (state.recentIds.holds(stamp.messageHash(), shape.forgetsBefore(stamp.arrival(), state.earliestEnd()))) {
            return true;
        }
        long until = Math.max(stamp.arrival() + rules.dedupe(), shape.endFor(stamp.timestamp()));
        state.recentIds.remember(stamp.messageHash(), until);
        state.wakeBy(until);
        return false;
    }

    /** A view of the windows that an event joins: none, one, or the two that it bridges. */
    private List<Window<A>> joinedBy(KeyState<A> state, long timestamp) {
        int next = state.countStartedBy(timestamp);
        if (next > 0) {
            Tally<A> earlier = state.windows.get(next - 1).all;
            if (shape.covers(earlier.start, earlier.end, timestamp)) {
                return state.windows.subList(next - 1, next);
            }
        }
        return adjoining(state, timestamp, timestamp);
    }

    /** A view of the windows that form one with the span, as far as the greatest duration allows. */
    private List<Window<A>> adjoining(KeyState<A> state, long from, long to) {
        List<Window<A>> windows = state.windows;
        int first = state.countStartedBy(from);
        int last = first;
        if (first > 0 && shape.adjoins(windows.get(first - 1).all.end, from)) {
            Window<A> earlier = windows.get(first - 1);
            if (shape.allows(earlier.all.start, Math.max(to, earlier.all.end))) {
                first--;
                from = earlier.all.start;
            } else {
                cap(earlier);
            }
        }
        while (last < windows.size()
                && shape.adjoins(to, windows.get(last).all.start)
                && shape.allows(from, windows.get(last).all.end)) {
            last++;
        }
        return windows.subList(first, last);
    }

    /** An end that is already announced keeps its reason, so that it still equals the row in history. */
    private void cap(Window<A> window) {
        window.capped |= window.endsAt != Window.NEVER;
    }

    private Window<A> open(KeyState<A> state, Stamp stamp, long from, long to) {
        WindowId id = ids.openedBy(rules.name(), state.key, stamp);
        Window<A> window =
                new Window<>(id, new Tally<>(from, to, 0, rules.aggregate().empty()));
        state.windows.add(state.countStartedBy(from), window);
        return window;
    }

    /** Leaves only the first of the windows, which started earliest, holding them all. */
    private Window<A> mergeAll(Key key, List<Window<A>> windows) {
        Window<A> survivor = windows.get(0);
        while (windows.size() > 1) {
            Window<A> absorbed = windows.remove(1);
            announcer.withdraw(key, absorbed);
            survivor.absorb(absorbed, rules.aggregate());
        }
        return survivor;
    }

    private void count(Window<A> window, E event, Stamp stamp, long from, long to) {
        window.all.add(from, to, event, rules.aggregate());
        Trigger trigger = rules.trigger();
        if (!trigger.isOn()) {
            return;
        }
        window.unreportedCount++;
        if (trigger.every() > 0) {
            window.updatesAt = Math.min(window.updatesAt, stamp.arrival() + trigger.every());
        }
        if (trigger.mode() == Trigger.Mode.DISCARDING) {
            if (window.unreported == null) {
                window.unreported = new Tally<>(from, to, 0, rules.aggregate().empty());
            }
            window.unreported.add(from, to, event, rules.aggregate());
        }
    }

    private void setDeadlines(KeyState<A> state, Window<A> window, long arrival) {
        window.lastArrival = Math.max(window.lastArrival, arrival);
        window.endsAt = shape.endsAt(window.all.end, window.lastArrival, window.endsAt);
        window.finalAt = shape.settledAt(window.all.end, window.lastArrival) + rules.allowedLateness();
        state.wakeBy(window.nextDeadline());
    }
}
