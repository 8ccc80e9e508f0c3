package io.sessionizer.bench;

import static java.util.Objects.requireNonNull;

import com.dynatrace.hash4j.hashing.Hashing;
import com.google.common.collect.Iterators;
import io.sessionizer.service.event.JsonFields;
import io.sessionizer.service.event.Slice;
import io.sessionizer.service.event.Timestamps;
import io.sessionizer.testparts.Click;
import io.sessionizer.testparts.ExpectedSession;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A file of clicks, and the answer that any engine must give for it.
 *
 * @param events without repeats
 * @param sessionSum the sum of the expected sessions' hashes, as {@code eventSum} is of the message ids'
 */
record Workload(Path file, long events, long eventSum, long sessions, long sessionSum) {
    static final Duration TIMEOUT = Duration.ofMinutes(30);

    private static final JsonFields FIELDS = fields("message_id", "user_id", "anonymous_id", "channel", "timestamp");
    private static final int EVENTS_PER_SEND = 500;

    static Workload of(Path file) throws IOException {
        try (Stream<String> lines = Files.lines(file)) {
            List<Click> clicks = lines.map(Workload::parse).toList();
            List<ExpectedSession> expected = ExpectedSession.of(clicks, TIMEOUT.toMillis());
            long[] ids = clicks.stream()
                    .mapToLong(click -> hashOf(click.messageId()))
                    .sorted()
                    .toArray();
            long eventSum = IntStream.range(0, ids.length)
                    .filter(i -> i == 0 || ids[i] != ids[i - 1])
                    .mapToLong(i -> ids[i])
                    .sum();
            return new Workload(
                    file,
                    expected.stream().mapToLong(ExpectedSession::events).sum(),
                    eventSum,
                    expected.size(),
                    expected.stream().mapToLong(Workload::hashOf).sum());
        }
    }

    static Click parse(String line) {
        String[] values = new String[5];
        FIELDS.read(Slice.of(line), values);
        return new Click(
                values[0],
                "",
                values[1],
                values[2],
                values[3].intern(),
                requireNonNull(Timestamps.parse(values[4], ZoneOffset.UTC)).toEpochMilli(),
                0);
    }

    void forEachBatch(Consumer<List<String>> action) throws IOException {
        try (Stream<String> lines = Files.lines(file)) {
            Iterators.partition(lines.iterator(), EVENTS_PER_SEND).forEachRemaining(action);
        }
    }

    boolean isLanded(Deployment deployment) {
        return deployment.landed("sessions") >= sessions && deployment.landed("events") >= events;
    }

    void checkSessions(Deployment deployment) {
        check(deployment, "sessions", ExpectedSession::fromRow, sessions, sessionSum);
    }

    void checkEvents(Deployment deployment) {
        check(deployment, "events", row -> String.valueOf(row.get("message_id")), events, eventSum);
    }

    private static void check(
            Deployment deployment, String table, Function<Map<String, Object>, Object> identity, long count, long sum) {
        LongSummaryStatistics found = new LongSummaryStatistics();
        deployment
                .pipeline
                .history()
                .existing(table)
                .orElseThrow()
                .forEachRow(row -> found.accept(hashOf(identity.apply(row))));
        if (found.getCount() != count || found.getSum() != sum) {
            throw new IllegalStateException(
                    "history's %,d %s are not the expected %,d".formatted(found.getCount(), table, count));
        }
    }

    private static long hashOf(Object value) {
        return Hashing.komihash5_0().hashCharsToLong(value.toString());
    }

    private static JsonFields fields(String... names) {
        List<List<String>> paths = Stream.of(names).map(List::of).toList();
        return new JsonFields(paths, paths::indexOf);
    }
}
