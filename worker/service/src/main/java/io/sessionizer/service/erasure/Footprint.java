package io.sessionizer.service.erasure;

import static java.util.Objects.requireNonNull;

import io.sessionizer.history.History;
import io.sessionizer.history.Span;
import io.sessionizer.history.TableVersion;
import io.sessionizer.service.erased.Mark;
import io.sessionizer.service.erased.Marks;
import io.sessionizer.service.erased.WindowOwners;
import io.sessionizer.service.plan.Plan;
import io.sessionizer.service.plan.WindowPlan;
import io.sessionizer.service.rows.EventRows;
import io.sessionizer.windows.row.Column;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.jspecify.annotations.Nullable;

/** Finds in history which events are the customers': their own, and the anonymous ones that a login made theirs. */
final class Footprint {
    private static final List<Column> EVENT_IDS =
            EventRows.TABLE.select("user_id", "anonymous_id", "session_id", "timestamp");

    /** A longer pause ends a stretch, so that its tombstone says little about the times between. */
    private static final long LONGEST_PAUSE = Duration.ofMinutes(30).toMillis();

    /** A device that one of the customers is, or was on. */
    private static final class Device {
        final Set<Mark> users = new HashSet<>();
        final NavigableSet<Long> signedInAt = new TreeSet<>();

        /** Its anonymous events by time, with the user whose they are, if that is one of the customers. */
        final NavigableMap<Long, Optional<Mark>> anonymous = new TreeMap<>();
    }

    private final List<Mark> customers;
    private final Marks marks;
    private final WindowPlan firstWindow;
    private final Map<String, Mark> ownersBySession = new HashMap<>();
    private final Map<Mark, List<Span>> spansByOwner = new HashMap<>();
    private final Map<String, Device> devices = new HashMap<>();
    private final Set<String> filesWithout = new HashSet<>();

    Footprint(History history, Plan plan, List<Mark> customers) {
        this.customers = customers;
        this.marks = Marks.of(customers);
        this.firstWindow = plan.windows().get(0);
        plan.everyWindow().stream()
                .filter(window -> window.key().followsLogins())
                .forEach(window ->
                        history.existing(window.name()).ifPresent(table -> findSessions(window, table.latest())));
        TableVersion events = history.table(EventRows.TABLE).latest();
        Set<DataFile> near = new LinkedHashSet<>();
        events.filesDuring(Span.ALWAYS)
                .forEach(file -> events.read(file, EVENT_IDS, row -> {
                    if (noteDevice(row)) {
                        near.add(file);
                    }
                }));
        spansByOwner.values().stream().flatMap(List::stream).forEach(span -> near.addAll(events.filesDuring(span)));
        events.filesDuring(Span.ALWAYS).forEach(file -> filesWithout.add(file.location()));
        near.forEach(file -> events.read(file, EVENT_IDS, row -> noteEvent(file, row)));
    }

    /** The anonymous stretches of the users' visits, which hold nobody else's events. */
    List<Mark> visits() {
        return owners().keySet().stream()
                .filter(mark -> mark.kind() == Mark.Kind.VISIT)
                .toList();
    }

    /** Every mark, and the customer's that it comes from. */
    Map<Mark, Mark> owners() {
        Map<Mark, Mark> owners = new LinkedHashMap<>();
        customers.forEach(customer -> owners.put(customer, customer));
        devices.forEach((id, device) -> {
            for (var first = device.anonymous.firstEntry(); first != null; ) {
                long last = first.getKey();
                var next = device.anonymous.higherEntry(last);
                for (;
                        next != null
                                && next.getValue().equals(first.getValue())
                                && next.getKey() - last <= LONGEST_PAUSE;
                        next = device.anonymous.higherEntry(last)) {
                    last = next.getKey();
                }
                Mark stretch = new Mark(Mark.Kind.VISIT, id, Span.between(first.getKey(), last));
                first.getValue().ifPresent(owner -> owners.put(stretch, owner));
                first = next;
            }
        });
        return owners;
    }

    /** True too of a file that has been written since. */
    boolean mayHaveEventsIn(DataFile file) {
        return !filesWithout.contains(file.location());
    }

    /** The session that an event was counted in says whose it is. For one that has none, its device and time must do. */
    Optional<Mark> ownerOfEvent(
            @Nullable String user, @Nullable String device, @Nullable String sessionId, long timestamp) {
        Optional<Mark> bySession = Optional.ofNullable(ownersBySession.get(sessionId));
        if (bySession.isPresent() || user != null) {
            return bySession.or(() -> marks.find(user, Span.at(timestamp), Mark.Kind.USER));
        }
        Device known = devices.get(device);
        if (known == null) {
            return Optional.empty();
        }
        boolean sessionTells = sessionId != null && firstWindow.key().followsLogins();
        // Retention may have taken the session's row, but with no user near, the event can only be the device's.
        boolean mayBeAUsers = sessionTells
                && !known.signedInAt
                        .subSet(timestamp - firstWindow.longestSpan(), timestamp + firstWindow.longestSpan())
                        .isEmpty();
        return marks.find(mayBeAUsers ? null : device, Span.at(timestamp), Mark.Kind.DEVICE)
                .or(() -> known.users.stream()
                        .filter(owner -> !sessionTells
                                && spansByOwner.getOrDefault(owner, List.of()).stream()
                                        .anyMatch(span -> span.holds(timestamp)))
                        .findFirst());
    }

    private void findSessions(WindowPlan window, TableVersion table) {
        WindowOwners owners = new WindowOwners(window);
        List<Column> columns = Stream.concat(
                        table.shape().select("session_id", "merged_ids", "started_at", "ended_at").stream(),
                        window.rows().keyColumns().stream())
                .toList();
        table.filesDuring(Span.ALWAYS)
                .forEach(file -> table.read(file, columns, row -> {
                    long start = (Long) requireNonNull(row[2]);
                    long end = (Long) requireNonNull(row[3]);
                    owners.markOf(marks, Arrays.asList(row).subList(4, row.length), start, end)
                            .ifPresent(owner -> {
                                Stream.concat(Stream.of(row[0]), ((List<?>) requireNonNull(row[1])).stream())
                                        .forEach(id -> ownersBySession.put((String) id, owner));
                                spansByOwner
                                        .computeIfAbsent(owner, unused -> new ArrayList<>())
                                        .add(window.spanOf(start, end));
                            });
                }));
    }

    /** Returns whether the event names a customer. */
    private boolean noteDevice(@Nullable Object[] row) {
        String device = (String) row[1];
        long timestamp = (Long) requireNonNull(row[3]);
        Optional<Mark> user = marks.find((String) row[0], Span.at(timestamp), Mark.Kind.USER);
        if (user.isPresent()
                && row[2] instanceof String sessionId
                && firstWindow.key().followsLogins()) {
            ownersBySession.put(sessionId, user.get()); // Its row may be past retention.
        }
        boolean named = user.isPresent()
                || marks.find(device, Span.ALWAYS, Mark.Kind.DEVICE).isPresent();
        if (named && device != null) {
            Device known = devices.computeIfAbsent(device, unused -> new Device());
            user.ifPresent(known.users::add);
            if (row[0] != null) {
                known.signedInAt.add(timestamp);
            }
        }
        return named;
    }

    private void noteEvent(DataFile file, @Nullable Object[] row) {
        long timestamp = (Long) requireNonNull(row[3]);
        Optional<Mark> owner = ownerOfEvent((String) row[0], (String) row[1], (String) row[2], timestamp);
        owner.ifPresent(found -> filesWithout.remove(file.location()));
        Device device = devices.get((String) row[1]);
        if (device != null && row[0] == null) {
            device.anonymous.merge(
                    timestamp,
                    owner.filter(found -> found.kind() == Mark.Kind.USER),
                    (one, other) -> one.or(() -> other));
        }
    }
}
