package io.sessionizer.service.shard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class TurnsTest {
    private final List<String> ran = new ArrayList<>();

    @Test
    void aStepRunsEvenIfNoTurnComesFree() throws InterruptedException {
        Turns turns = new Turns(1, Duration.ofMillis(10));

        turns.inTurn(() -> turns.inTurn(() -> ran.add("beside a step that hangs")));

        assertThat(ran).hasSize(1);
    }

    @Test
    void aStepThatFailsGivesItsTurnBack() throws InterruptedException {
        Turns turns = new Turns(1, Duration.ofDays(1));
        assertThatThrownBy(() -> turns.inTurn(() -> {
                    throw new IllegalStateException();
                }))
                .isInstanceOf(IllegalStateException.class);

        turns.inTurn(() -> ran.add("next"));

        assertThat(ran).hasSize(1);
    }
}
