package io.sessionizer.service.imports;

import static java.util.Objects.requireNonNull;

import io.sessionizer.history.Span;
import io.sessionizer.history.TableVersion;
import io.sessionizer.service.connect.Pipeline;
import io.sessionizer.service.land.Drain;
import io.sessionizer.service.plan.WindowPlan;
import io.sessionizer.service.rows.EventRows;
import io.sessionizer.service.shard.OpenWindows;
import io.sessionizer.service.state.ShardProgress;
import io.sessionizer.service.support.SetupException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;

/** The times of the windows that a revision's base lacks. Their events may be in history already, but are the worker's to count. */
final class Unlanded {
    private final Map<Integer, Set<Span>> byWindow = new HashMap<>();
    private final long clock;

    /** A window moves from a shard's keys to its staged rows to its table, so looking in that order misses none. */
    Unlanded(Pipeline pipeline, List<WindowPlan> windows, HistoryOutput output) throws InterruptedException {
        Map<Integer, Long> landed = pipeline.history().table(EventRows.TABLE).landedPositions();
        List<ShardProgress> shards = pipeline.state().progress().shards();
        if (landed.entrySet().stream()
                .anyMatch(shard -> shards.get(shard.getKey()).position().sequence() < shard.getValue())) {
            throw new SetupException(
                    "Redis is behind history, so its open sessions are not known; try again once a worker has restored it");
        }
        clock = shards.stream().mapToLong(ShardProgress::pipelineClock).min().orElseThrow();
        new OpenWindows(pipeline.state(), pipeline.sharding(), pipeline.plans())
                .forEachSpan((window, span) -> add(window, span));
        Drain.soFar(pipeline);
        for (WindowPlan window : windows) {
            Set<String> inBase = output.rowsOf(window).base().filesDuring(Span.ALWAYS).stream()
                    .map(DataFile::location)
                    .collect(Collectors.toSet());
            TableVersion now = output.historyOf(window).latest();
            now.filesDuring(Span.ALWAYS).stream()
                    .filter(file -> !inBase.contains(file.location()))
                    .forEach(file -> now.read(
                            file,
                            now.shape().select("started_at", "ended_at"),
                            row -> add(window, window.spanOf((Long) requireNonNull(row[0]), (Long)
                                    requireNonNull(row[1])))));
        }
    }

    private void add(WindowPlan window, Span span) {
        byWindow.computeIfAbsent(window.number(), unused -> new HashSet<>()).add(span);
    }

    /** The start of the earliest that reaches into the span. */
    OptionalLong firstIn(WindowPlan window, Span span) {
        return byWindow.getOrDefault(window.number(), Set.of()).stream()
                .filter(span::overlaps)
                .mapToLong(Span::from)
                .min();
    }

    /** From that time, for as long as every window is in history and no event that is on time can open another. */
    Span settledSince(WindowPlan window, long since) {
        long settled = window.settledBefore(clock > 0 ? clock : System.currentTimeMillis()); // No worker has run yet.
        return new Span(
                since,
                Math.min(
                        settled,
                        firstIn(window, new Span(since, Long.MAX_VALUE)).orElse(settled)));
    }
}
