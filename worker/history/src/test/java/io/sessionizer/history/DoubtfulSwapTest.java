package io.sessionizer.history;

import static io.sessionizer.history.Visits.ids;
import static io.sessionizer.history.Visits.land;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sessionizer.history.registry.FileRegistry;
import io.sessionizer.history.registry.Registry;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The catalog pointer's answer is lost or misleading. Reading the rows back proves that no live file was deleted. */
class DoubtfulSwapTest {
    enum Answer {
        REFUSAL,
        TIMEOUT;

        boolean give() {
            if (this == TIMEOUT) {
                throw new UncheckedIOException(new SocketTimeoutException());
            }
            return false;
        }
    }

    @TempDir
    Path folder;

    private FaultyRegistry registry;
    private HistoryTable table;
    private HistoryTable rival;

    @BeforeEach
    void openTwoLanders() {
        Registry real = new FileRegistry(folder.resolve("registry"));
        registry = new FaultyRegistry(real);
        table = new History(registry, Warehouse.inFolder(folder)).table(Visits.SHAPE);
        rival = new History(real, Warehouse.inFolder(folder)).table(Visits.SHAPE);
    }

    @ParameterizedTest
    @EnumSource
    void aSwapThatWorkedIsRecognised(Answer answer) {
        registry.nextWrite = write -> {
            assertThat(write.getAsBoolean()).isTrue();
            land(rival, 1, 2);
            return answer.give();
        };
        assertThat(land(table, -1, 1)).isTrue();
        assertThat(ids(rival)).containsExactly(0L, 1L, 2L);
    }

    @ParameterizedTest
    @EnumSource
    void aSwapThatLostIsRecognised(Answer answer) {
        registry.nextWrite = write -> {
            land(rival, -1, 0);
            return write.getAsBoolean() || answer.give();
        };
        assertThat(land(table, -1, 1)).isFalse();
        assertThat(ids(rival)).containsExactly(0L);
        assertThat(Visits.filesUnder(folder.resolve("visits/data"))).hasSize(1);
        assertThat(Visits.filesUnder(folder.resolve("visits/metadata")))
                .filteredOn(name -> name.matches(".*/\\d+-[^/]*json"))
                .hasSize(2);
    }

    @ParameterizedTest
    @EnumSource
    void aSwapTooLongAgoToFindIsUnknown(Answer answer) {
        registry.nextWrite = write -> {
            assertThat(write.getAsBoolean()).isTrue();
            for (long from = 0; from < 25; from++) {
                land(rival, from, from + 1);
            }
            return answer.give();
        };
        assertThatThrownBy(() -> land(table, -1, 0)).isInstanceOf(CommitStateUnknownException.class);
        assertThat(ids(rival)).isEqualTo(LongStream.rangeClosed(0, 25).boxed().toList());
    }

    @ParameterizedTest
    @EnumSource
    void aSwapThatCannotBeReadBackIsUnknown(Answer answer) {
        registry.nextWrite = write -> {
            assertThat(write.getAsBoolean()).isTrue();
            registry.readable = false;
            return answer.give();
        };
        assertThatThrownBy(() -> land(table, -1, 0)).isInstanceOf(CommitStateUnknownException.class);

        registry.readable = true;
        assertThat(land(table, -1, 0)).isFalse();
        assertThat(ids(table)).containsExactly(0L);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aSwapThatArrivesAfterItsTimeoutLandsOnce(boolean beforeTheRetry) {
        List<BooleanSupplier> delayed = new ArrayList<>();
        registry.nextWrite = write -> {
            delayed.add(write);
            return Answer.TIMEOUT.give();
        };
        assertThatThrownBy(() -> land(table, -1, 0)).isInstanceOf(CommitStateUnknownException.class);

        if (beforeTheRetry) {
            assertThat(delayed.get(0).getAsBoolean()).isTrue();
        }
        assertThat(land(table, -1, 0)).isEqualTo(!beforeTheRetry);
        assertThat(delayed.get(0).getAsBoolean()).isFalse();
        assertThat(ids(table)).containsExactly(0L);
    }

    @ParameterizedTest
    @EnumSource
    void aCreationThatWorkedIsRecognised(Answer answer) {
        registry.nextWrite = write -> write.getAsBoolean() && answer.give();
        HistoryTable created = new History(registry, Warehouse.inFolder(folder))
                .table(new TableShape("other", Visits.SHAPE.columns(), "at", Set.of()));
        assertThat(land(created, -1, 0)).isTrue();
        assertThat(ids(created)).containsExactly(0L);
    }

    private static final class FaultyRegistry implements Registry {
        private final Registry real;

        /** Given the next conditional write, decides when it happens and what its caller hears. */
        Predicate<BooleanSupplier> nextWrite = BooleanSupplier::getAsBoolean;

        boolean readable = true;

        FaultyRegistry(Registry real) {
            this.real = real;
        }

        @Override
        public Optional<Entry> read(String kind, String name) {
            if (!readable) {
                throw new UncheckedIOException(new ConnectException());
            }
            return real.read(kind, name);
        }

        @Override
        public boolean create(String kind, String name, String value) {
            return intercept(() -> real.create(kind, name, value));
        }

        @Override
        public boolean swap(String kind, String name, String etag, String value) {
            return intercept(() -> real.swap(kind, name, etag, value));
        }

        @Override
        public void put(String kind, String name, String value) {
            real.put(kind, name, value);
        }

        private boolean intercept(BooleanSupplier write) {
            Predicate<BooleanSupplier> fault = nextWrite;
            nextWrite = BooleanSupplier::getAsBoolean;
            return fault.test(write);
        }
    }
}
