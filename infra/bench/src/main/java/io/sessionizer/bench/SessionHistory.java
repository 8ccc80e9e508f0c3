package io.sessionizer.bench;

import io.sessionizer.history.History;
import io.sessionizer.history.HistoryTable;
import io.sessionizer.history.Landing;
import io.sessionizer.history.TableShape;
import io.sessionizer.windows.WindowId;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** A shop's sessions, written straight to history in the order in which they would land. */
final class SessionHistory {

    static final LocalDate FIRST_DAY = LocalDate.parse("2026-08-01");

    private SessionHistory() {}

    /** Returns a few of the rows, to look up. */
    static List<Map<String, Object>> write(History history, TableShape shape, int sessions, int days, int perCommit) {
        Random random = new Random(1);
        List<Map<String, Object>> samples = new ArrayList<>();
        long start = FIRST_DAY.atStartOfDay(ZoneOffset.UTC).toInstant().toEpochMilli();
        HistoryTable table = history.table(shape);
        for (int first = 0; first < sessions; first += perCommit) {
            try (Landing landing = table.begin().withDaysInTurn()) {
                for (int i = first; i < first + perCommit; i++) {
                    Map<String, Object> row = row(
                            random,
                            start + Duration.ofDays(days).toMillis() * i / sessions,
                            random.nextInt(sessions / 4));
                    landing.write(shape.columns().stream()
                            .map(column -> row.get(column.name()))
                            .toArray());
                    if (row.containsKey("user_id") && random.nextInt(sessions) < 500) {
                        samples.add(row);
                    }
                }
                landing.commit(Map.of());
            }
        }
        return samples;
    }

    private static Map<String, Object> row(Random random, long start, int customer) {
        long events = 1 + (long) (random.nextExponential() * 9);
        long duration = (long) ((events - 1) * random.nextExponential() * 50_000);
        boolean buys = random.nextInt(20) == 0;
        Map<String, Object> row = new HashMap<>(64);
        row.putAll(Map.of(
                "window",
                "sessions",
                "session_id",
                new WindowId(random.nextLong(), random.nextLong()).toString(),
                "started_at",
                start,
                "ended_at",
                start + duration,
                "event_count",
                events,
                "duration_ms",
                duration,
                "end_reason",
                "timeout",
                "late",
                false,
                "revision",
                1L,
                "config_version",
                1L));
        row.putAll(Map.of(
                customer % 5 < 2 ? "user_id" : "anonymous_id",
                "id_" + customer,
                "channel",
                List.of("web", "web", "mobile", "store").get(random.nextInt(4)),
                "page_views",
                events,
                "entry_url",
                page(random),
                "exit_url",
                page(random),
                "revenue",
                BigDecimal.valueOf(buys ? random.nextInt(20_000) : 0, 2),
                "bounce",
                events == 1 && !buys,
                "approximate",
                List.of(),
                "merged_ids",
                List.of(),
                "branches",
                List.of()));
        return row;
    }

    private static String page(Random random) {
        return "/products/" + (int) (Math.exp(random.nextExponential() / 0.6) % 5000);
    }
}
