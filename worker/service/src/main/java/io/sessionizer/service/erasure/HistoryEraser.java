package io.sessionizer.service.erasure;

import static java.util.Objects.requireNonNull;

import io.sessionizer.history.History;
import io.sessionizer.history.Revision;
import io.sessionizer.history.Span;
import io.sessionizer.history.TableShape;
import io.sessionizer.service.erased.Mark;
import io.sessionizer.service.erased.Marks;
import io.sessionizer.service.erased.WindowOwners;
import io.sessionizer.service.event.Slice;
import io.sessionizer.service.plan.Plan;
import io.sessionizer.service.plan.WindowPlan;
import io.sessionizer.service.rows.EventRows;
import io.sessionizer.service.rows.RejectedRows;
import io.sessionizer.windows.row.Column;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rewrites the files that hold the customers' rows, in one commit for each table. */
final class HistoryEraser {
    private static final Receipt.Removed SESSION = new Receipt.Removed(1, 0, 0);
    private static final Receipt.Removed EVENT = new Receipt.Removed(0, 1, 0);
    private static final Receipt.Removed REJECTED = new Receipt.Removed(0, 0, 1);

    private final History history;
    private final Plan plan;
    private final Footprint footprint;
    private final Map<Mark, Mark> owners;
    private final Marks marks;
    private final Map<Mark, Receipt.Removed> removed = new HashMap<>();

    HistoryEraser(History history, Plan plan, Footprint footprint) {
        this.history = history;
        this.plan = plan;
        this.footprint = footprint;
        this.owners = footprint.owners();
        this.marks = Marks.of(owners.keySet());
    }

    /** What a footprint is found from goes last, so that a run after a crash finds all that is left. */
    Map<Mark, Receipt.Removed> removeAll() {
        plan.everyWindow().stream()
                .filter(window -> !window.key().followsLogins())
                .forEach(this::removeRows);
        removeRejected();
        removeEvents();
        plan.everyWindow().stream()
                .filter(window -> window.key().followsLogins())
                .forEach(this::removeRows);
        return removed;
    }

    private void removeEvents() {
        try (Revision revision = history.table(EventRows.TABLE).revise().withDaysInTurn()) {
            TableShape shape = revision.base().shape();
            int[] at = Stream.of("user_id", "anonymous_id", "session_id", "timestamp")
                    .mapToInt(shape::indexOf)
                    .toArray();
            revision.base().filesDuring(Span.ALWAYS).stream()
                    .filter(footprint::mayHaveEventsIn)
                    .forEach(file -> revision.edit(
                            file,
                            row -> count(
                                            footprint.ownerOfEvent(
                                                    (String) row[at[0]],
                                                    (String) row[at[1]],
                                                    (String) row[at[2]],
                                                    (Long) requireNonNull(row[at[3]])),
                                            EVENT)
                                    ? null
                                    : row));
            revision.commit();
        }
    }

    private void removeRejected() {
        try (Revision revision = history.table(RejectedRows.TABLE).revise().withDaysInTurn()) {
            TableShape shape = revision.base().shape();
            int payload = shape.indexOf("payload");
            int arrival = shape.indexOf("arrived_at");
            Function<@Nullable Object[], Optional<Mark>> owner = row ->
                    marks.ofRejected(Slice.of(String.valueOf(row[payload])), (Long) requireNonNull(row[arrival]), plan);
            revision.editWhere(
                    shape.columns(),
                    row -> owner.apply(row).isPresent(),
                    row -> count(owner.apply(row), REJECTED) ? null : row);
            revision.commit();
        }
    }

    private void removeRows(WindowPlan window) {
        history.existing(window.name()).ifPresent(table -> {
            try (Revision revision = table.revise().withDaysInTurn()) {
                TableShape shape = revision.base().shape();
                WindowOwners whose = new WindowOwners(window);
                List<Column> showingIds = plan.versions()
                        .flatMap(version -> version.windowNamed(window.name()).stream())
                        .flatMap(then -> new WindowOwners(then).showingIds().stream())
                        .distinct()
                        .filter(shape.columns()::contains)
                        .toList();
                List<Column> probed = Stream.of(
                                shape.select("started_at", "ended_at"),
                                window.rows().keyColumns(),
                                showingIds)
                        .flatMap(List::stream)
                        .toList();
                int firstShown = probed.size() - showingIds.size();
                int[] at = probed.stream()
                        .mapToInt(column -> shape.indexOf(column.name()))
                        .toArray();
                Function<@Nullable Object[], Optional<Mark>> owner = row -> whose.markOf(
                        marks, Arrays.asList(row).subList(2, firstShown), (Long) requireNonNull(row[0]), (Long)
                                requireNonNull(row[1]));
                revision.editWhere(
                        probed,
                        row -> owner.apply(row).isPresent()
                                || IntStream.range(firstShown, row.length)
                                        .anyMatch(i -> !Objects.equals(
                                                row[i], marks.without(row[i], Span.at((Long) requireNonNull(row[0]))))),
                        row -> {
                            IntStream.range(firstShown, at.length)
                                    .forEach(i -> row[at[i]] =
                                            marks.without(row[at[i]], Span.at((Long) requireNonNull(row[at[0]]))));
                            return count(
                                            owner.apply(IntStream.of(at)
                                                    .mapToObj(i -> row[i])
                                                    .toArray()),
                                            SESSION)
                                    ? null
                                    : row;
                        });
                revision.commit();
            }
        });
    }

    /** Returns whether there is a mark. */
    private boolean count(Optional<Mark> mark, Receipt.Removed what) {
        mark.map(owners::get).ifPresent(customer -> removed.merge(customer, what, Receipt.Removed::plus));
        return mark.isPresent();
    }
}
