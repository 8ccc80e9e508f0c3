package io.sessionizer.api.store;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.sessionizer.service.erased.Marks;
import io.sessionizer.service.erased.Tombstones;
import io.sessionizer.service.erased.WindowOwners;
import io.sessionizer.service.plan.WindowPlan;
import io.sessionizer.windows.row.Column;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Knows the rows of the output hub that history will never show, because they were erased or rebuilt after they landed. */
final class GoneRows {
    private final Tombstones tombstones;
    private final Map<WindowPlan, WindowOwners> owners = new ConcurrentHashMap<>();
    private final Map<String, Long> closedBefore = new ConcurrentHashMap<>();
    private volatile Marks marks = Marks.NONE;
    private int count;

    GoneRows(Tombstones tombstones) {
        this.tombstones = tombstones;
    }

    /** Returns whether there are new tombstones. */
    boolean readTombstones() {
        int before = count;
        count = tombstones.count();
        marks = tombstones.first(count);
        return count != before;
    }

    /** Returns whether the time has moved. */
    boolean close(WindowPlan window, long before) {
        return requireNonNullElse(closedBefore.put(window.name(), before), Long.MIN_VALUE) != before;
    }

    List<Column> keyColumns(WindowPlan window) {
        return ownersOf(window).keyColumns();
    }

    boolean holds(WindowPlan window, List<? extends @Nullable Object> key, long start, long end) {
        return start < closedBefore.getOrDefault(window.name(), Long.MIN_VALUE) || isErased(window, key, start, end);
    }

    boolean holds(WindowPlan window, JsonNode message) {
        return timeIn(message, "started_at") < closedBefore.getOrDefault(window.name(), Long.MIN_VALUE)
                || isErased(window, message);
    }

    boolean hasTombstones() {
        return !marks.isEmpty();
    }

    boolean isErased(WindowPlan window, JsonNode message) {
        return hasTombstones()
                && isErased(
                        window,
                        keyColumns(window).stream()
                                .map(column -> message.path(column.name()).textValue())
                                .toList(),
                        timeIn(message, "started_at"),
                        timeIn(message, "ended_at"));
    }

    private boolean isErased(WindowPlan window, List<? extends @Nullable Object> key, long start, long end) {
        return ownersOf(window).markOf(marks, key, start, end).isPresent();
    }

    private WindowOwners ownersOf(WindowPlan window) {
        return owners.computeIfAbsent(window, WindowOwners::new);
    }

    static long timeIn(JsonNode message, String field) {
        return Instant.parse(message.path(field).asText()).toEpochMilli();
    }
}
