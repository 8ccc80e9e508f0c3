package io.sessionizer.api;

import static io.sessionizer.api.LivePipeline.parameters;
import static io.sessionizer.api.LivePipeline.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import io.sessionizer.api.request.MergedAwayException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.UnifiedJedis;

class HandOverToHistoryTest {
    private static final long MINUTE = 60_000;
    private static final long START = Instant.parse("2026-08-01T10:00:00Z").toEpochMilli();
    private static final String FROM = "from=2026-08-01";

    private static String event(long minute, String fields) {
        return "{\"timestamp\":%d,%s}".formatted(START + minute * MINUTE, fields.replace('\'', '"'));
    }

    private static List<Map<String, Object>> sessions(LivePipeline live) {
        return rows(live.analytics.sessions(parameters(FROM, "limit=10000")));
    }

    @Test
    void noGapAndNoDoubleThroughAStalledLandAMergeAnEmptiedRedisAndARestart(@TempDir Path folder) throws IOException {
        try (LivePipeline live = new LivePipeline(folder, "", true);
                UnifiedJedis redis = RedisClient.create(live.redis.url())) {
            live.restartWorker(Duration.ofDays(1));
            live.send(
                    START + 40 * MINUTE,
                    IntStream.range(0, 200)
                            .boxed()
                            .flatMap(user -> Stream.of(event(10, "'user_id':" + user), event(41, "'user_id':" + user)))
                            .toList());
            live.catchUp();
            assertThat(rows(live.analytics.live(parameters())))
                    .extracting("open_sessions")
                    .containsExactly(400);
            String absorbed = (String) sessions(live).get(0).get("session_id");

            live.send(
                    0,
                    IntStream.range(0, 200)
                            .mapToObj(user -> event(20, "'user_id':" + user))
                            .toList());
            live.pass(Duration.ofHours(2));
            live.catchUp();
            Runnable holdsEachOnce = () -> assertThat(rows(live.analytics.metrics(
                            parameters(FROM, "metrics=sessions,events", "status=open,ended,final"))))
                    .extracting("sessions", "events")
                    .containsExactly(tuple(200, 600));
            holdsEachOnce.run();
            assertThat(sessions(live)).allMatch(row -> row.get("status").equals("ended"));
            assertThatThrownBy(() -> live.analytics.session(absorbed, parameters()))
                    .isInstanceOf(MergedAwayException.class);

            live.restartApi();
            holdsEachOnce.run();
            live.restartWorker(Duration.ofMillis(300));
            await().atMost(Duration.ofMinutes(1))
                    .pollInterval(Duration.ofMillis(10))
                    .until(() -> {
                        holdsEachOnce.run();
                        return sessions(live).stream()
                                .allMatch(row -> row.get("status").equals("final"));
                    });

            redis.flushAll();
            await().atMost(Duration.ofMinutes(1))
                    .pollInterval(Duration.ofMillis(10))
                    .until(() -> {
                        holdsEachOnce.run();
                        return live.pipeline.state().progress().count("read") == 600;
                    });
            live.catchUp();
            holdsEachOnce.run();
            live.restartApi();
            holdsEachOnce.run();
            assertThatThrownBy(() -> live.analytics.session(absorbed, parameters()))
                    .isInstanceOf(MergedAwayException.class);
        }
    }

    @Test
    void anOpenSessionHasItsCurrentTotalsAndEventsAfterALogin(@TempDir Path folder) throws IOException {
        try (LivePipeline live = new LivePipeline(folder, "", false)) {
            live.restartWorker(Duration.ofDays(1));
            live.send(
                    START,
                    List.of(
                            event(0, "'anonymous_id':'a','channel':'web','event':'page_view'"),
                            event(
                                    1,
                                    "'anonymous_id':'a','user_id':'u','channel':'web','event':'purchase','revenue':1.25"),
                            event(2, "'user_id':'u','channel':'store'")));
            live.catchUp();

            List<Map<String, Object>> timeline = rows(live.analytics.timeline("u", parameters(FROM)));
            assertThat(timeline)
                    .extracting("channel", "status", "event_count", "revenue")
                    .containsExactly(tuple("store", "open", 1, 0), tuple("web", "open", 2, 1.25));
            String id = (String) timeline.get(1).get("session_id");
            assertThat(rows(live.analytics.session(id, parameters()))).containsExactly(timeline.get(1));
            assertThat(rows(live.analytics.sessionEvents(id, parameters())))
                    .extracting("event")
                    .containsExactly("page_view", "purchase");
            assertThat(rows(live.analytics.metrics(parameters(FROM))))
                    .extracting("sessions")
                    .containsExactly(0);
        }
    }
}
