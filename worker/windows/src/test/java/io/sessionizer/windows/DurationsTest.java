package io.sessionizer.windows;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DurationsTest {
    @ParameterizedTest
    @CsvSource({"500ms,500", "5s,5000", "30m,1800000", "1h30m,5400000", "7d,604800000", "1.5s,1500", "30 Min,1800000"})
    void readsANumberAndAUnit(String text, long millis) {
        assertThat(Durations.parse(text)).hasMillis(millis);
        assertThat(Durations.parse(Durations.format(Duration.ofMillis(millis)))).hasMillis(millis);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "30", "m", "1M", "-5s", "5x", "5s and", "999999999d"})
    void refusesAnythingElse(String text) {
        assertThatThrownBy(() -> Durations.parse(text)).hasMessageContaining("'" + text + "'");
    }
}
