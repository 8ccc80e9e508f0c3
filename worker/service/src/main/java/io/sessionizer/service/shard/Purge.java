package io.sessionizer.service.shard;

import io.sessionizer.history.Span;
import io.sessionizer.service.erased.Mark;
import io.sessionizer.service.erased.Marks;
import io.sessionizer.service.erased.WindowOwners;
import io.sessionizer.service.pack.Pack;
import io.sessionizer.service.plan.Plan;
import io.sessionizer.service.plan.Totals;
import io.sessionizer.service.plan.WindowPlan;
import io.sessionizer.service.state.RedisShard;
import io.sessionizer.windows.Announcement;
import io.sessionizer.windows.Forgetting;
import io.sessionizer.windows.KeyState;
import io.sessionizer.windows.Result;
import io.sessionizer.windows.WindowListener;
import io.sessionizer.windows.bytes.ByteReader;
import io.sessionizer.windows.row.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Takes the customers of an erasure's pack out of a shard's keys. */
final class Purge {

    private static final WindowListener<Totals> UNHEARD = new WindowListener<>() {
        @Override
        public void announce(Announcement<Totals> announcement) {}

        @Override
        public void finish(Result<Totals> result) {}
    };

    private record Holder(WindowPlan window, WindowOwners owners, Set<String> showingIds) {}

    private final Marks marks;
    private final List<Holder> windows;
    private final SortedSet<StateKey> keys = new TreeSet<>();

    /** Reads every key of the shard, for a customer may be in any, and notes those that it would change. */
    Purge(Pack pack, Plan plan, RedisShard redis, RedisShard.Base base) {
        List<Mark> named = new ArrayList<>();
        pack.forEachEvent(sent -> named.add(
                Mark.read(new ByteReader(sent.payload().array(), sent.payload().offset()))));
        marks = Marks.of(named);
        windows = plan.everyWindow().stream()
                .map(window -> {
                    WindowOwners owners = new WindowOwners(window);
                    return new Holder(
                            window,
                            owners,
                            owners.showingIds().stream().map(Column::name).collect(Collectors.toSet()));
                })
                .toList();
        String page = RedisShard.FIRST_PAGE;
        do {
            page = redis.scan(base, page, RedisShard.KEYS_PER_PAGE, (storedKey, stored) -> {
                StateKey key = StateKey.fromBytes(storedKey);
                if (apply(key.window(), StateCache.decode(plan.window(key.window()), key.key(), stored), UNHEARD)) {
                    keys.add(key);
                }
            });
        } while (!page.equals(RedisShard.FIRST_PAGE));
    }

    SortedSet<StateKey> keys() {
        return keys;
    }

    /** The customer's windows land as they stand, so that history can tell which events were theirs. Returns whether anything changed. */
    boolean apply(int number, KeyState<Totals> state, WindowListener<Totals> listener) {
        Holder holder = windows.get(number);
        List<@Nullable String> parts = state.key().parts();
        Forgetting<Totals> forgetting = new Forgetting<>(state, holder.window().shapeFor(state.key()), listener);
        forgetting.windows(result -> holder.owners()
                .markOf(marks, parts, result.start(), result.end())
                .isPresent());
        if (holder.owners().markOf(marks, parts, Long.MIN_VALUE, 0).isPresent() && state.windowCount() == 0) {
            forgetting.everything();
        }
        forgetting.users(user -> marks.find(user, Span.ALWAYS, Mark.Kind.USER).isPresent());
        forgetting.inTotals(totals -> holder.window()
                .aggregates()
                .forget(
                        totals,
                        holder.showingIds(),
                        value -> marks.ofValue(value).isPresent()));
        return forgetting.changedAnything();
    }
}
