package io.sessionizer.windows.stream;

import static io.sessionizer.windows.stream.Sale.at;
import static io.sessionizer.windows.stream.Sale.sessions;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.sessionizer.testparts.Click;
import io.sessionizer.testparts.Clicks;
import io.sessionizer.testparts.ExpectedSession;
import io.sessionizer.windows.Aggregate;
import io.sessionizer.windows.Branch;
import io.sessionizer.windows.Outcome;
import io.sessionizer.windows.Trigger;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class WindowsTest {
    private final List<String> heard = new ArrayList<>();

    @Property(tries = 50, seed = "1")
    void aReplayInAnyOrderGivesTheExpectedSessions(@ForAll long seed) {
        Random random = new Random(seed);
        long timeout = Duration.ofMinutes(30).toMillis();
        List<Click> clicks = new ArrayList<>(Clicks.generate(random, 5, 60, 0, timeout));
        var expected = ExpectedSession.of(clicks, timeout);
        clicks.addAll(List.copyOf(clicks.subList(0, 10)));
        Collections.shuffle(clicks, random);

        var sessions = Windows.of(Click.class)
                .keyBy(
                        click -> click.userId() != null ? "user:" + click.userId() : "anonymous:" + click.anonymousId(),
                        Click::channel)
                .timestamp(click -> Instant.ofEpochMilli(click.timestamp()))
                .dedupeBy(Click::messageId)
                .sessions(Duration.ofMillis(timeout))
                .replay(clicks);

        assertThat(sessions)
                .map(row -> new ExpectedSession(
                        row.key(),
                        row.keyParts().get(1),
                        row.start().toEpochMilli(),
                        row.end().toEpochMilli(),
                        row.value().size()))
                .containsExactlyInAnyOrderElementsOf(expected);
    }

    @Test
    void callbacksTellOfAMergeWithEventsInTimeOrder() {
        WindowStream<Sale> stream = sessions()
                .allowedLateness(Duration.ofHours(1))
                .collect(Collectors.mapping(sale -> "" + sale.amount(), Collectors.joining()))
                .triggerCount(1)
                .triggerMode(Trigger.Mode.RETRACTING)
                .branch("alone", Branch.Stage.UPDATE, row -> row.eventCount() == 1)
                .onStart(row -> heard.add("start " + row.value()))
                .onUpdate(row -> heard.add("+" + row.value()))
                .onRetract(row -> heard.add("-" + row.value()))
                .onBranch("alone", row -> heard.add("alone " + row.value()))
                .onBranchRetract("alone", row -> heard.add("not alone " + row.value()))
                .onMerge(row -> heard.add("merge " + row.mergedIds().size()))
                .onEnd(row -> heard.add("end " + row.value()))
                .onFinal(row -> heard.add("final " + row.value()))
                .start();
        stream.add(new Sale("a", 200, 3), at(200));
        stream.add(new Sale("a", 0, 1), at(200));
        stream.add(new Sale("a", 100, 2), at(200));
        stream.flush();
        assertThat(String.join(", ", heard))
                .isEqualTo("start 3, +3, alone 3, start 1, +1, alone 1, -3, not alone 3, merge 1, "
                        + "-1, +123, not alone 123, end 123, final 123");
    }

    @Test
    void resultsOfAMutableTotalAreSafeToKeep() {
        List<WindowResult<BitSet>> updates = new ArrayList<>();
        sessions()
                .aggregate(new Aggregate<Sale, BitSet>() {
                    @Override
                    public BitSet empty() {
                        return new BitSet();
                    }

                    @Override
                    public BitSet add(BitSet amounts, Sale sale) {
                        amounts.set((int) sale.amount());
                        return amounts;
                    }

                    @Override
                    public BitSet merge(BitSet amounts, BitSet others) {
                        amounts.or(others);
                        return amounts;
                    }
                })
                .triggerEvery(Duration.ofSeconds(5))
                .onUpdate(updates::add)
                .replay(List.of(new Sale("a", 0, 1), new Sale("a", 10, 2)));
        assertThat(updates).map(row -> row.value().toString()).containsExactly("{1}", "{1, 2}");
    }

    @Test
    void tumblingWindowsAddUpWhatPassesTheFilters() {
        var totals = sessions()
                .tumbling(Duration.ofMinutes(1))
                .where(sale -> sale.shop() != null)
                .where(sale -> sale.amount() > 0)
                .reduce(0L, Sale::amount, Long::sum)
                .replay(List.of(
                        new Sale("a", 60, 4),
                        new Sale("a", 59, 2),
                        new Sale("a", 1, 1),
                        new Sale(null, 2, 8),
                        new Sale("a", 3, -9)));
        assertThat(totals)
                .extracting(WindowResult::start, WindowResult::end, WindowResult::value)
                .containsExactly(tuple(at(0), at(60), 3L), tuple(at(60), at(120), 4L));
    }

    @Test
    void lateEventsAreReportedOnceWhetherKeptOrRejected() {
        List<Sale> late = new ArrayList<>();
        var windows =
                sessions().dedupeBy(Sale::toString).onLate(late::add).onFinal(row -> heard.add("late " + row.late()));
        WindowStream<Sale> keeping = windows.start();
        WindowStream<Sale> rejecting = windows.rejectLate().start();
        Sale sale = new Sale("a", 0, 1);

        assertThat(keeping.add(sale, at(101))).isEqualTo(Outcome.Kind.COUNTED);
        assertThat(keeping.add(sale, at(102))).isEqualTo(Outcome.Kind.DUPLICATE);
        assertThat(rejecting.add(sale, at(101))).isEqualTo(Outcome.Kind.TOO_LATE);
        keeping.flush();
        rejecting.flush();
        assertThat(late).containsExactly(sale, sale);
        assertThat(heard).containsExactly("late true");
    }

    @Test
    void keysEndInTimeOrderAndAreDroppedOnceTheyHoldNothing() {
        WindowStream<Sale> stream =
                sessions().rejectLate().onEnd(row -> heard.add(row.key())).start();
        stream.add(new Sale("a", 0, 1), at(0));
        stream.add(new Sale("b", 1, 1), at(1));
        stream.add(new Sale("a", 2, 1), at(2));
        stream.add(new Sale("rejected", -500, 1), at(2));
        assertThat(stream.keyCount()).isEqualTo(2);
        stream.advanceTo(at(202));
        assertThat(heard).containsExactly("b", "a");
        assertThat(stream.keyCount()).isOne();
        stream.advanceTo(at(203));
        assertThat(stream.keyCount()).isZero();
    }

    @Test
    void threadsShareAStreamOfManyKeys() {
        WindowStream<Sale> stream =
                sessions().onFinal(row -> heard.add(row.key())).start();
        IntStream.range(0, 50_000)
                .parallel()
                .forEach(i -> stream.add(new Sale("s" + i, 0, 1), Instant.ofEpochMilli(i)));
        stream.flush();
        assertThat(heard.stream().distinct().count()).isEqualTo(50_000);
        assertThat(stream.keyCount()).isZero();
    }

    @Test
    void aCallbackThatThrowsLosesNoOtherResult() {
        AtomicReference<WindowStream<Sale>> stream = new AtomicReference<>();
        stream.set(sessions()
                .onEnd(row -> stream.get().flush())
                .onFinal(row -> heard.add(row.key()))
                .start());
        stream.get().add(new Sale("a", 0, 1), at(0));
        assertThatThrownBy(stream.get()::flush).hasMessageContaining("a callback cannot call its own stream");
        stream.get().flush();
        assertThat(heard).containsExactly("a");
    }

    @Test
    void anAggregateThatThrowsStopsTheStream() {
        WindowStream<Sale> stream =
                sessions().reduce(0L, sale -> 1 / sale.amount(), Long::sum).start();
        assertThatThrownBy(() -> stream.add(new Sale("a", 0, 0), at(0))).isInstanceOf(ArithmeticException.class);
        assertThatThrownBy(stream::flush)
                .hasMessageContaining("half changed")
                .hasCauseInstanceOf(ArithmeticException.class);
    }

    @Test
    void aBadEventIsRefusedAndTheStreamGoesOn() {
        WindowStream<Sale> stream = sessions().start();
        assertThatThrownBy(() -> stream.add(new Sale(null, 0, 1), at(0))).hasMessageContaining("key is null");
        assertThatThrownBy(() -> stream.add(new Sale("a", 1_785_000_000_000L, 1), at(0)))
                .hasMessageContainingAll("timestamp", "years 0 to 9999");
        assertThat(stream.add(new Sale("a", 0, 1), at(0))).isEqualTo(Outcome.Kind.COUNTED);
    }

    @Test
    void mistakesInADefinitionNameTheirFix() {
        assertThatThrownBy(Windows.of(Sale.class)::start).hasMessageContaining("call keyBy");
        assertThatThrownBy(Windows.of(Sale.class).keyBy(Sale::shop)::start).hasMessageContaining("call timestamp");
        assertThatThrownBy(Windows.of(Sale.class).keyBy(Sale::shop).timestamp(sale -> at(0))::start)
                .hasMessageContaining("call sessions(...) or tumbling(...)");
        assertThatThrownBy(() -> sessions().sessions(Duration.ZERO)).hasMessageContainingAll("timeout", "between 1ms");
        assertThatThrownBy(() -> sessions().sessions(Duration.ofDays(2))).hasMessageContaining("maxDuration");
        assertThatThrownBy(() -> sessions().triggerCount(0)).hasMessageContaining("at least 1");
        assertThatThrownBy(sessions().triggerMode(Trigger.Mode.DISCARDING)::start)
                .hasMessageContaining("needs a trigger");
        assertThatThrownBy(sessions().branch("big", row -> true).onBranch("bgi", row -> {})::start)
                .hasMessageContainingAll("'bgi'", "[big]");
        assertThatThrownBy(() -> sessions().onEnd(row -> {}).collect(Collectors.counting()))
                .hasMessageContaining("before branches and callbacks");
        assertThatThrownBy(() -> sessions().keyBy(sale -> sale).replay(List.of(new Sale("a", 0, 1))))
                .hasMessageContaining("a key part is a Sale");
    }
}
