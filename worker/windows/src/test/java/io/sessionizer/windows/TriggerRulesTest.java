package io.sessionizer.windows;

import static io.sessionizer.windows.Announcement.Kind.END;
import static io.sessionizer.windows.Announcement.Kind.MERGED;
import static io.sessionizer.windows.Announcement.Kind.RETRACT;
import static io.sessionizer.windows.Announcement.Kind.START;
import static io.sessionizer.windows.Announcement.Kind.UPDATE;
import static io.sessionizer.windows.Trigger.Mode.ACCUMULATING;
import static io.sessionizer.windows.Trigger.Mode.DISCARDING;
import static io.sessionizer.windows.Trigger.Mode.RETRACTING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.statistics.Statistics;
import net.jqwik.api.statistics.StatisticsReport;
import org.junit.jupiter.api.Test;

class TriggerRulesTest {
    private static final long TIMEOUT = 10_000;
    private static final Shape SESSIONS = new SessionShape(TIMEOUT, 100 * TIMEOUT);
    private static final Shape TUMBLING = new TumblingShape(TIMEOUT, ZoneOffset.UTC);

    private static OneKey triggered(Shape shape, long every, long count, Trigger.Mode mode) {
        return new OneKey(
                new Rules<>("t", shape, 2 * TIMEOUT, false, 0, new Trigger(every, count, mode), OneKey.SUM, List.of()));
    }

    private static OneKey fiveEventsByTwos(Trigger.Mode mode) {
        OneKey key = triggered(SESSIONS, 0, 2, mode);
        LongStream.range(0, 5).forEach(at -> key.add(at, at));
        key.drain();
        assertThat(key.results(END)).extracting(Result::total).containsExactly(5L);
        return key;
    }

    @Test
    void timeCountsFromTheFirstUnreportedEventAndSilenceGivesNothing() {
        OneKey key = triggered(SESSIONS, 1000, 0, ACCUMULATING);
        key.add(0, 0);
        key.add(1000, 1000);
        assertThat(key.kinds()).containsExactly(START);
        key.advanceTo(1001);
        assertThat(key.kinds()).containsExactly(START, UPDATE);
        key.add(5000, 5000);
        key.advanceTo(6000);
        assertThat(key.kinds()).containsExactly(START, UPDATE);
        key.drain();
        assertThat(key.said)
                .extracting(
                        Announcement::kind,
                        news -> news.result().total(),
                        news -> news.result().revision())
                .containsExactly(tuple(START, 1L, 0), tuple(UPDATE, 2L, 1), tuple(UPDATE, 3L, 2), tuple(END, 3L, 3));
    }

    @Test
    void anUpdateDueAfterTheEndIsLeftOut() {
        OneKey key = triggered(TUMBLING, 2 * TIMEOUT, 0, ACCUMULATING);
        key.add(0, 0);
        key.drain();
        assertThat(key.kinds()).containsExactly(END);
    }

    @Test
    void anUpdateByCountRestartsTheTime() {
        OneKey key = triggered(TUMBLING, 1000, 2, ACCUMULATING);
        LongStream.of(0, 500, 900).forEach(at -> key.add(at, at));
        key.advanceTo(1900);
        assertThat(key.results(UPDATE)).extracting(Result::total).containsExactly(2L);
        key.advanceTo(1901);
        assertThat(key.results(UPDATE)).extracting(Result::total).containsExactly(2L, 3L);
    }

    @Test
    void accumulatingUpdatesHoldTheWholeWindowSoFar() {
        assertThat(fiveEventsByTwos(ACCUMULATING).results(UPDATE))
                .extracting(Result::total)
                .containsExactly(2L, 4L);
    }

    @Test
    void discardingUpdatesHoldOnlyNewEventsAndTheRestComesBeforeTheEnd() {
        OneKey key = fiveEventsByTwos(DISCARDING);
        assertThat(key.kinds()).containsExactly(START, UPDATE, UPDATE, UPDATE, END);
        assertThat(key.results(UPDATE))
                .extracting(Result::start, Result::end, Result::total)
                .containsExactly(tuple(0L, 1L, 2L), tuple(2L, 3L, 2L), tuple(4L, 4L, 1L));
    }

    @Test
    void aRetractionRepeatsTheUpdateThatItWithdraws() {
        OneKey key = fiveEventsByTwos(RETRACTING);
        assertThat(key.kinds()).containsExactly(START, UPDATE, RETRACT, UPDATE, RETRACT, UPDATE, END);
        assertThat(key.results(RETRACT)).isEqualTo(key.results(UPDATE).subList(0, 2));
    }

    @Property(tries = 300, seed = "1")
    @StatisticsReport(onFailureOnly = true)
    void updatesLessRetractionsAreTheFinalRows(@ForAll long seed) {
        OneKey key = disordered(new Random(seed), RETRACTING);
        Map<WindowId, Result<Long>> standing = new HashMap<>();
        for (Announcement<Long> news : key.said) {
            Result<Long> result = news.result();
            if (news.kind() == UPDATE) {
                assertThat(standing.put(result.id(), result)).isNull();
            } else if (news.kind() == RETRACT) {
                assertThat(standing.remove(result.id())).isEqualTo(result);
            }
        }
        assertThat(standing.values().stream().map(TriggerRulesTest::contents))
                .containsExactlyInAnyOrderElementsOf(
                        key.finished.stream().map(TriggerRulesTest::contents).toList());
    }

    @Property(tries = 300, seed = "1")
    @StatisticsReport(onFailureOnly = true)
    void discardingUpdatesAddUpToTheFinalRows(@ForAll long seed) {
        OneKey key = disordered(new Random(seed), DISCARDING);
        List<Result<Long>> updates = key.results(UPDATE);
        for (Result<Long> row : key.finished) {
            List<Result<Long>> parts = updates.stream()
                    .filter(part ->
                            part.id().equals(row.id()) || row.mergedIds().contains(part.id()))
                    .toList();
            assertThat(parts.stream().mapToLong(Result::total).sum()).isEqualTo(row.total());
            assertThat(parts.stream().mapToLong(Result::eventCount).sum()).isEqualTo(row.eventCount());
        }
        assertThat(updates.stream().mapToLong(Result::total).sum())
                .isEqualTo(key.finished.stream().mapToLong(Result::total).sum());
    }

    private static List<Object> contents(Result<Long> row) {
        return List.of(row.id(), row.start(), row.end(), row.eventCount(), row.total(), row.mergedIds());
    }

    /** Some of the events are delayed beyond the allowed lateness. */
    private static OneKey disordered(Random random, Trigger.Mode mode) {
        record Sent(long timestamp, long arrival, long amount) {}
        int count = random.nextInt(5);
        long every = count > 0 && random.nextBoolean() ? 0 : 1 + random.nextLong(2 * TIMEOUT);
        OneKey key = triggered(random.nextInt(4) == 0 ? TUMBLING : SESSIONS, every, count, mode);
        List<Sent> events = new ArrayList<>();
        for (long at = 0; events.size() < 50; at += random.nextLong(TIMEOUT * 5 / 4)) {
            events.add(new Sent(at, at + random.nextLong(3 * TIMEOUT), 1 + random.nextInt(1000)));
        }
        events.sort(Comparator.comparingLong(Sent::arrival));
        events.forEach(sent -> key.add(sent.timestamp(), sent.arrival(), null, sent.amount()));
        key.drain();

        Statistics.collect(key.kinds().contains(MERGED));
        Statistics.coverage(merges -> merges.check(true).percentage(share -> share > 40));
        assertThat(key.finished.stream().mapToLong(Result::total).sum())
                .isEqualTo(events.stream().mapToLong(Sent::amount).sum());
        return key;
    }
}
