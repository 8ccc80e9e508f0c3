package io.sessionizer.windows;

import static io.sessionizer.windows.Announcement.Kind.BRANCH;
import static io.sessionizer.windows.Announcement.Kind.BRANCH_RETRACT;
import static io.sessionizer.windows.Announcement.Kind.END;
import static io.sessionizer.windows.Announcement.Kind.MERGED;
import static io.sessionizer.windows.Announcement.Kind.START;
import static io.sessionizer.windows.Announcement.Kind.UPDATE;
import static org.assertj.core.api.Assertions.assertThat;

import io.sessionizer.windows.Branch.Stage;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class BranchRulesTest {
    private static final long TIMEOUT = 1000;
    private static final long LATENESS = 5 * TIMEOUT;

    private static OneKey bigAt(Stage stage) {
        return bigAt(stage, Trigger.NONE);
    }

    private static OneKey bigAt(Stage stage, Trigger trigger) {
        List<Branch<Long>> big = List.of(new Branch<>("big", stage, row -> row.total() >= 10));
        return new OneKey(new Rules<>(
                "s", new SessionShape(TIMEOUT, 100 * TIMEOUT), LATENESS, false, 0, trigger, OneKey.SUM, big));
    }

    @Test
    void atUpdateWithNoTriggerItFollowsEveryEvent() {
        OneKey key = bigAt(Stage.UPDATE);
        for (long amount : new long[] {9, 1, 5, -6, 2}) {
            key.add(0, 0, null, amount);
        }
        key.drain();
        assertThat(key.kinds()).containsExactly(START, BRANCH, BRANCH_RETRACT, BRANCH, END);
        assertThat(key.results(BRANCH)).extracting(Result::total).containsExactly(10L, 11L);
        assertThat(key.said).extracting(Announcement::branch).containsExactly(null, "big", "big", "big", null);
    }

    @Test
    void atUpdateItWaitsForTheTriggerAndSeesTheWholeWindow() {
        OneKey key = bigAt(Stage.UPDATE, new Trigger(0, 2, Trigger.Mode.DISCARDING));
        for (long amount : new long[] {4, 4, 4, 1}) {
            key.add(0, 0, null, amount);
        }
        assertThat(key.kinds()).containsExactly(START, UPDATE, UPDATE, BRANCH);
        assertThat(key.results(BRANCH)).extracting(Result::total).containsExactly(13L);
    }

    @Test
    void atUpdateItIsCheckedAtTheEndIfNoTriggerFired() {
        OneKey key = bigAt(Stage.UPDATE, new Trigger(0, 2, Trigger.Mode.ACCUMULATING));
        key.add(0, 0, null, 10);
        key.drain();
        assertThat(key.kinds()).containsExactly(START, END, BRANCH);
    }

    @Test
    void atEndItFiresOnceAndARevisionCanRetractIt() {
        OneKey key = bigAt(Stage.END);
        key.add(0, 0, null, 10);
        key.add(1, 2 * TIMEOUT, null, 1);
        key.add(2, 4 * TIMEOUT, null, -5);
        key.drain();
        assertThat(key.kinds()).containsExactly(START, END, BRANCH, END, END, BRANCH_RETRACT);
    }

    @Test
    void atFinalItWaitsOutTheLateness() {
        OneKey key = bigAt(Stage.FINAL);
        key.add(0, 0, null, 10);
        key.advanceTo(TIMEOUT + LATENESS);
        assertThat(key.kinds()).containsExactly(START, END);
        key.advanceTo(TIMEOUT + LATENESS + 1);
        assertThat(key.results(BRANCH)).hasSize(1).isEqualTo(key.finished);
    }

    @ParameterizedTest
    @EnumSource
    void itDoesNotFireForALateSession(Stage stage) {
        OneKey key = bigAt(stage);
        key.add(0, LATENESS + 1, null, 10);
        key.drain();
        assertThat(key.kinds()).containsExactly(START, END);
    }

    @Test
    void whatFiredIsRetractedEvenByALateEvent() {
        OneKey key = bigAt(Stage.END);
        key.add(0, 0, null, 10);
        key.add(0, LATENESS + 1, null, -1);
        key.drain();
        assertThat(key.kinds()).containsExactly(START, END, BRANCH, END, BRANCH_RETRACT);
    }

    @Test
    void aMergeMovesItFromTheAbsorbedSessionToTheSurvivor() {
        OneKey key = bigAt(Stage.UPDATE);
        WindowId absorbed = key.add(2 * TIMEOUT, 2 * TIMEOUT, null, 10).window();
        WindowId survivor = key.add(0, 2 * TIMEOUT).window();
        key.add(TIMEOUT, 2 * TIMEOUT);
        key.drain();
        assertThat(key.kinds()).containsExactly(START, BRANCH, START, BRANCH_RETRACT, MERGED, BRANCH, END);
        assertThat(key.results(BRANCH_RETRACT)).extracting(Result::id).containsExactly(absorbed);
        assertThat(key.results(BRANCH)).extracting(Result::id).containsExactly(absorbed, survivor);
    }

    @Test
    void aSurvivorThatHasFiredDoesNotFireAgain() {
        OneKey key = bigAt(Stage.UPDATE);
        key.add(2 * TIMEOUT, 2 * TIMEOUT, null, 10);
        key.add(0, 2 * TIMEOUT, null, 10);
        key.add(TIMEOUT, 2 * TIMEOUT);
        key.drain();
        assertThat(key.kinds()).containsExactly(START, BRANCH, START, BRANCH, BRANCH_RETRACT, MERGED, END);
    }
}
