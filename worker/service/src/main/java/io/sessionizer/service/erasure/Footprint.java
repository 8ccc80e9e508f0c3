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
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.jspecify.annotations.Nullable;

/** Finds in history which events are the customers': their own, and the anonymous ones that a login made theirs. */
final class Footprint {
    private static final List<Column> EVENT_IDS =
            EventRows.TABLE.select("user_id", "anonymous_id", "session_id", "timestamp");

    /** One of their sessions. */
    private record Session(Mark owner, Span span) {}

    private record Visit(
            Mark owner, String device, @Nullable String sessionId) {}

    private final List<Mark> customers;
    private final Marks marks;
    private final boolean eventsNameSessions;
    private final Map<String, Session> sessionsById = new HashMap<>();
    private final Map<Mark, List<Span>> spansByOwner = new HashMap<>();
    private final Map<String, Set<Mark>> usersByDevice = new HashMap<>();
    private final Map<Visit, Span> visits = new LinkedHashMap<>();
    private final Set<String> filesWithEvents = new HashSet<>();

    Footprint(History history, Plan plan, List<Mark> customers) {
        this.customers = customers;
        this.marks = Marks.of(customers);
        this.eventsNameSessions = plan.windows().get(0).key().followsLogins();
        plan.everyWindow().stream()
                .filter(window -> window.key().followsLogins())
                .forEach(window ->
                        history.existing(window.name()).ifPresent(table -> findSessions(window, table.latest())));
        TableVersion events = history.table(EventRows.TABLE).latest();
        events.filesDuring(Span.ALWAYS).forEach(file -> findEvents(events, file));
        // Only now are all their devices known.
        spansByOwner.entrySet().stream()
                .filter(spans -> spans.getKey().kind() == Mark.Kind.USER)
                .flatMap(spans -> spans.getValue().stream())
                .flatMap(span -> events.filesDuring(span).stream())
                .distinct()
                .forEach(file -> findEvents(events, file));
    }

    /** The anonymous stretches of the users' visits. */
    List<Mark> visits() {
        return List.copyOf(owners().keySet().stream()
                .filter(mark -> mark.kind() == Mark.Kind.VISIT)
                .toList());
    }

    /** Every mark, and the customer's that it comes from. */
    Map<Mark, Mark> owners() {
        Map<Mark, Mark> owners = new LinkedHashMap<>();
        customers.forEach(customer -> owners.put(customer, customer));
        visits.forEach((visit, span) -> owners.put(new Mark(Mark.Kind.VISIT, visit.device(), span), visit.owner()));
        return owners;
    }

    boolean hasEventsIn(DataFile file) {
        return filesWithEvents.contains(file.location());
    }

    /** The session that an event was counted in says whose it is. For one that has none, its device and time must do. */
    Optional<Mark> ownerOfEvent(
            @Nullable String user, @Nullable String device, @Nullable String sessionId, long timestamp) {
        if (user != null || device == null) {
            return marks.find(user, Span.at(timestamp), Mark.Kind.USER);
        }
        if (eventsNameSessions && sessionId != null) {
            return Optional.ofNullable(sessionsById.get(sessionId)).map(Session::owner);
        }
        return marks.find(device, Span.at(timestamp), Mark.Kind.DEVICE)
                .or(() -> usersByDevice.getOrDefault(device, Set.of()).stream()
                        .filter(owner -> spansByOwner.getOrDefault(owner, List.of()).stream()
                                .anyMatch(span -> span.holds(timestamp)))
                        .findFirst());
    }

    private void findSessions(WindowPlan window, TableVersion table) {
        WindowOwners owners = new WindowOwners(window);
        List<Column> columns = Stream.concat(
                        table.shape().select("session_id", "merged_ids", "started_at", "ended_at").stream(),
                        owners.keyColumns().stream())
                .toList();
        table.filesDuring(Span.ALWAYS)
                .forEach(file -> table.read(file, columns, row -> {
                    long start = (Long) requireNonNull(row[2]);
                    long end = (Long) requireNonNull(row[3]);
                    owners.markOf(marks, Arrays.asList(row).subList(4, row.length), start, end)
                            .ifPresent(owner -> {
                                Session session = new Session(owner, window.spanOf(start, end));
                                Stream.concat(Stream.of(row[0]), ((List<?>) requireNonNull(row[1])).stream())
                                        .forEach(id -> sessionsById.put((String) id, session));
                                spansByOwner
                                        .computeIfAbsent(owner, unused -> new ArrayList<>())
                                        .add(session.span());
                            });
                }));
    }

    private void findEvents(TableVersion events, DataFile file) {
        events.read(file, EVENT_IDS, row -> {
            String device = (String) row[1];
            long timestamp = (Long) requireNonNull(row[3]);
            ownerOfEvent((String) row[0], device, (String) row[2], timestamp).ifPresent(owner -> {
                filesWithEvents.add(file.location());
                if (device != null && owner.kind() == Mark.Kind.USER) {
                    usersByDevice
                            .computeIfAbsent(device, unused -> new HashSet<>())
                            .add(owner);
                    if (row[0] == null) {
                        // With no session, events that are days apart must not become one stretch.
                        visits.merge(
                                new Visit(
                                        owner,
                                        device,
                                        eventsNameSessions && row[2] != null ? (String) row[2] : "at " + timestamp),
                                Span.at(timestamp),
                                Span::with);
                    }
                }
            });
        });
    }
}
