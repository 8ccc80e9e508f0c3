package io.sessionizer.windows;

import static io.sessionizer.windows.Announcement.Kind.END;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TumblingRulesTest {
    private static final long SIZE = 60_000;
    private static final long LATENESS = 30_000;
    private static final long DELAY = 2_000;
    private static final TumblingShape MINUTES = new TumblingShape(SIZE, ZoneOffset.UTC);

    private final OneKey key = tumbling(MINUTES, LATENESS, false);

    private static OneKey tumbling(TumblingShape shape, long lateness, boolean rejectsLate) {
        return new OneKey(new Rules<>("t", shape, lateness, rejectsLate, 0, Trigger.NONE, OneKey.SUM, List.of()));
    }

    @Test
    void boundsAlignToTheEpochAndLeaveOutTheEnd() {
        LongStream.of(-1, 0, SIZE - 1, SIZE, 5 * SIZE + 7).forEach(at -> key.add(at, at));
        key.drain();
        assertThat(key.finished)
                .extracting(Result::start, Result::end, Result::eventCount)
                .containsExactly(
                        tuple(-SIZE, 0L, 1L),
                        tuple(0L, SIZE, 2L),
                        tuple(SIZE, 2 * SIZE, 1L),
                        tuple(5 * SIZE, 6 * SIZE, 1L));
        assertThat(key.kinds()).containsOnly(END);
        assertThat(key.finished).extracting(Result::endReason).containsOnly(EndReason.WINDOW_END);
    }

    @ParameterizedTest
    @CsvSource({
        "Europe/Berlin, 2026-03-28T23:00:00Z, 23",
        "Europe/Berlin, 2026-10-24T22:00:00Z, 25",
        "Asia/Kolkata, 2026-07-31T18:30:00Z, 24",
        // Clocks skipped this midnight, so the day began at one.
        "America/Sao_Paulo, 2018-11-04T03:00:00Z, 23"
    })
    void daysFollowTheZone(ZoneId zone, Instant midnight, int hours) {
        OneKey days = tumbling(new TumblingShape(Duration.ofDays(1).toMillis(), zone), LATENESS, false);
        long start = midnight.toEpochMilli();
        long end = start + Duration.ofHours(hours).toMillis();
        LongStream.of(start - 1, start, end - 1, end).forEach(at -> days.add(at, at));
        days.drain();
        assertThat(days.finished).extracting(Result::eventCount).containsExactly(1L, 2L, 1L);
        assertThat(days.finished.get(1)).extracting(Result::start, Result::end).containsExactly(start, end);
    }

    @Test
    void endsTwoSecondsAfterItsEnd() {
        key.add(0, 0);
        key.add(SIZE - 1, SIZE + DELAY);
        assertThat(key.said).isEmpty();
        key.advanceTo(SIZE + DELAY + 1);
        assertThat(key.results(END)).extracting(Result::eventCount).containsExactly(2L);
    }

    @Test
    void aRevisionComesTwoSecondsAfterTheFirstUnreportedArrival() {
        WindowId id = key.add(0, 0).window();
        long delayed = SIZE + 10_000;
        key.add(1, delayed);
        key.add(2, delayed + DELAY);
        assertThat(key.results(END)).hasSize(1);
        key.advanceTo(delayed + DELAY + 1);
        assertThat(key.results(END))
                .extracting(Result::id, Result::revision, Result::eventCount)
                .containsExactly(tuple(id, 1, 1L), tuple(id, 2, 3L));
    }

    @Test
    void latenessCountsFromTheWindowsEnd() {
        key.add(0, SIZE + LATENESS);
        key.add(0, SIZE + LATENESS + DELAY + 1);
        key.drain();
        assertThat(key.results(END)).extracting(Result::late).containsExactly(false, true);

        OneKey strict = tumbling(MINUTES, LATENESS, true);
        assertThat(strict.add(0, SIZE + LATENESS).kind()).isEqualTo(Outcome.Kind.COUNTED);
        assertThat(strict.add(SIZE - 1, SIZE + LATENESS + 1)).isEqualTo(Outcome.TOO_LATE);
    }

    @ParameterizedTest
    @CsvSource({"0, 90000", "70000, 100000"})
    void isFinalStrictlyAfterTheLatenessPastItsEndOrLastArrival(long arrival, long lastOpenMoment) {
        key.add(0, arrival);
        key.advanceTo(lastOpenMoment);
        assertThat(key.finished).isEmpty();
        key.advanceTo(lastOpenMoment + 1);
        assertThat(key.finished).hasSize(1).isEqualTo(key.results(END));
        assertThat(key.state.alarm()).isEqualTo(KeyState.NO_ALARM);
    }

    @Test
    void isNeverFinalBeforeItsEndIsAnnounced() {
        OneKey impatient = tumbling(MINUTES, 0, false);
        impatient.add(0, 0);
        impatient.advanceTo(SIZE + DELAY);
        assertThat(impatient.finished).isEmpty();
        impatient.advanceTo(SIZE + DELAY + 1);
        assertThat(impatient.finished).hasSize(1).isEqualTo(impatient.results(END));
    }

    @Test
    void anEventAfterTheFinalResultMakesALateFragment() {
        key.add(0, 0);
        key.add(1, 10 * SIZE);
        key.drain();
        assertThat(key.finished)
                .extracting(Result::start, Result::eventCount, Result::late)
                .containsExactly(tuple(0L, 1L, false), tuple(0L, 1L, true));
        assertThat(key.finished).extracting(Result::id).doesNotHaveDuplicates();
    }

    @Test
    void messageIdsAreRememberedUntilTheWindowIsFinal() {
        key.add(0, 0, "m", 1);
        key.add(1, SIZE + LATENESS);
        long lastOpenMoment = SIZE + 2 * LATENESS;
        assertThat(key.add(0, lastOpenMoment, "m", 1)).isEqualTo(Outcome.DUPLICATE);
        key.advanceTo(lastOpenMoment + 1);
        assertThat(key.state.alarm()).isEqualTo(KeyState.NO_ALARM);
        assertThat(key.add(0, lastOpenMoment + 1, "m", 1).kind()).isEqualTo(Outcome.Kind.COUNTED);
    }
}
