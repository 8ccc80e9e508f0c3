package io.sessionizer.windows;

import static io.sessionizer.windows.Announcement.Kind.END;
import static io.sessionizer.windows.Announcement.Kind.MERGED;
import static io.sessionizer.windows.Announcement.Kind.START;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.sessionizer.testparts.Click;
import io.sessionizer.testparts.Clicks;
import io.sessionizer.testparts.ExpectedSession;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class SessionRulesTest {
    private static final long MINUTE = 60_000;
    private static final long TIMEOUT = 30 * MINUTE;
    private static final long DAY = 1440 * MINUTE;

    private final OneKey key = sessions(false);

    private static OneKey sessions(boolean rejectsLate) {
        return new OneKey(new Rules<>(
                "sessions",
                new SessionShape(TIMEOUT, DAY),
                TIMEOUT,
                rejectsLate,
                DAY,
                Trigger.NONE,
                OneKey.SUM,
                List.of()));
    }

    @Test
    void pauseOfExactlyTheTimeoutJoins() {
        key.add(0, 0);
        key.add(TIMEOUT, TIMEOUT);
        key.add(2 * TIMEOUT + 1, 2 * TIMEOUT + 1);
        key.drain();
        assertThat(key.finished)
                .extracting(Result::start, Result::end, Result::revision)
                .containsExactly(tuple(0L, TIMEOUT, 1), tuple(2 * TIMEOUT + 1, 2 * TIMEOUT + 1, 1));
    }

    @Test
    void endsAfterTheTimeoutAndIsFinalStrictlyAfterTheLateness() {
        key.add(0, 5);
        key.advanceTo(5 + TIMEOUT);
        assertThat(key.kinds()).containsExactly(START);
        key.advanceTo(5 + 2 * TIMEOUT);
        assertThat(key.kinds()).containsExactly(START, END);
        assertThat(key.finished).isEmpty();
        key.advanceTo(6 + 2 * TIMEOUT);
        assertThat(key.finished).containsExactlyElementsOf(key.results(END));
        assertThat(key.state.alarm()).isEqualTo(KeyState.NO_ALARM);
    }

    @Test
    void anEventDelayedByExactlyTheLatenessRevisesTheEnd() {
        key.add(0, 0);
        key.add(TIMEOUT, 2 * TIMEOUT);
        key.drain();
        WindowId id = key.results(START).get(0).id();
        assertThat(key.results(END))
                .extracting(Result::id, Result::revision, Result::eventCount, Result::late)
                .containsExactly(tuple(id, 1, 1L, false), tuple(id, 2, 2L, false));
        assertThat(key.finished).hasSize(1);
    }

    @Test
    void aBridgeKeepsTheEarlierStartedId() {
        WindowId later = key.add(40 * MINUTE, 40 * MINUTE).window();
        WindowId earlier = key.add(0, 41 * MINUTE).window();
        key.add(20 * MINUTE, 42 * MINUTE);
        key.drain();
        assertThat(key.kinds()).containsExactly(START, START, MERGED, END);
        assertThat(key.finished)
                .extracting(Result::id, Result::mergedIds, Result::total)
                .containsExactly(tuple(earlier, List.of(later), 3L));
    }

    @Test
    void oldEventsSentTogetherFormTheirOldSessionsMarkedLate() {
        LongStream.of(0, MINUTE, DAY).forEach(timestamp -> key.add(timestamp, 30 * DAY));
        key.drain();
        assertThat(key.finished)
                .extracting(Result::eventCount, Result::late)
                .containsExactly(tuple(2L, true), tuple(1L, true));
    }

    @Test
    void lateEventsCanBeRejectedInstead() {
        OneKey strict = sessions(true);
        assertThat(strict.add(0, TIMEOUT).kind()).isEqualTo(Outcome.Kind.COUNTED);
        assertThat(strict.add(0, TIMEOUT + 1)).isEqualTo(Outcome.TOO_LATE);
    }

    @Test
    void anEventSentAgainAfterItsSessionIsFinalGetsAnotherId() {
        assertThat(key.add(0, 0).window()).isNotEqualTo(key.add(0, DAY).window());
    }

    @Test
    void anEventAMinuteForThreeDaysMakesCappedSessions() {
        for (long at = 0; at < 3 * DAY; at += MINUTE) {
            key.add(at, at);
            assertThat(key.state.windowCount()).isLessThanOrEqualTo(2);
        }
        key.drain();
        assertThat(key.finished)
                .extracting(Result::eventCount, Result::endReason)
                .containsExactly(
                        tuple(1441L, EndReason.MAX_DURATION),
                        tuple(1441L, EndReason.MAX_DURATION),
                        tuple(1438L, EndReason.TIMEOUT));
    }

    @Test
    void aMessageIdIsRememberedForADayBeyondItsSession() {
        key.add(0, 0, "m", 1);
        assertThat(key.add(0, DAY, "m", 1)).isEqualTo(Outcome.DUPLICATE);
        assertThat(key.add(0, DAY + 1, "m", 1).kind()).isEqualTo(Outcome.Kind.COUNTED);
    }

    @Test
    void aKeyRemembersItsLatestTenThousandIds() {
        RecentIds ids = new RecentIds();
        for (long hash = 1; hash <= RecentIds.LIMIT + 1; hash++) {
            assertThat(ids.holds(hash, 0)).isFalse();
            ids.remember(hash, DAY);
        }
        assertThat(ids.holds(1, 0)).isFalse();
        assertThat(ids.holds(2, 0)).isTrue();
    }

    @Property(tries = 300, seed = "1")
    void eventsWithinTheLatenessGiveTheExpectedSessionsInAnyOrder(@ForAll long seed) {
        record Sent(Click click, long arrival) {}
        Random random = new Random(seed);
        List<Click> clicks = Clicks.generate(random, 1, 60, 0, TIMEOUT).stream()
                .filter(click -> click.channel().equals("web"))
                .toList();
        OneKey shuffled = sessions(false);
        Stream.concat(clicks.stream(), clicks.stream().limit(10))
                .map(click -> new Sent(
                        click, click.timestamp() + (random.nextInt(4) == 0 ? TIMEOUT : random.nextLong(TIMEOUT))))
                .sorted(Comparator.comparingLong(Sent::arrival))
                .forEach(sent -> shuffled.add(
                        sent.click().timestamp(), sent.arrival(), sent.click().messageId(), 1));
        shuffled.drain();

        assertThat(shuffled.finished)
                .map(row -> new ExpectedSession("user:c0", "web", row.start(), row.end(), row.total()))
                .containsExactlyInAnyOrderElementsOf(ExpectedSession.of(clicks, TIMEOUT));
        assertThat(shuffled.results(END)).containsAll(shuffled.finished);
        assertThat(shuffled.finished.stream()
                        .flatMap(row -> Stream.concat(Stream.of(row.id()), row.mergedIds().stream())))
                .containsExactlyInAnyOrderElementsOf(
                        shuffled.results(START).stream().map(Result::id).toList());
        assertThat(shuffled.state.alarm()).isEqualTo(KeyState.NO_ALARM);
    }
}
