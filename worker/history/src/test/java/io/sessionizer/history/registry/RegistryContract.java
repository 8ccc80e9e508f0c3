package io.sessionizer.history.registry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sessionizer.history.Race;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;

/** What every registry does. */
abstract class RegistryContract {
    /** Another client of the same, at first empty, store. */
    abstract Registry connect();

    /** Rewrites the entry {@code config/main} as a release with format 2 would. */
    abstract void writeNewerFormat() throws IOException;

    @Test
    void createsOnlyOnce() {
        Registry registry = connect();
        assertThat(registry.read("config", "main")).isEmpty();
        assertThat(registry.create("config", "main", "first")).isTrue();
        assertThat(registry.create("config", "main", "second")).isFalse();
        assertThat(connect().read("config", "main").orElseThrow().value()).isEqualTo("first");
    }

    @Test
    void swapNeedsTheLatestTagEvenIfTheValueCameBack() {
        Registry registry = connect();
        registry.put("config", "main", "a");
        String etag = registry.read("config", "main").orElseThrow().etag();
        assertThat(registry.swap("config", "main", etag, "b")).isTrue();
        registry.put("config", "main", "a");

        assertThat(registry.swap("config", "main", etag, "c")).isFalse();
        assertThat(registry.swap("config", "missing", etag, "c")).isFalse();
        assertThat(registry.read("config", "main").orElseThrow().value()).isEqualTo("a");
        assertThat(registry.read("config", "missing")).isEmpty();
    }

    @Test
    void keepsEveryNameApart() {
        Registry registry = connect();
        String longName = "é".repeat(400);
        List<String> names = List.of(
                "",
                "_",
                "a",
                "A",
                "_41",
                "..",
                ".lock",
                "a/b",
                "a\\b#?",
                "it's 100%\n",
                "日本",
                longName,
                longName + "x");
        for (String name : names) {
            assertThat(registry.create(name, "name", "kind " + name)).isTrue();
            assertThat(registry.create("kind", name, "name " + name)).isTrue();
        }
        for (String name : names) {
            assertThat(registry.read(name, "name").orElseThrow().value()).isEqualTo("kind " + name);
            assertThat(registry.read("kind", name).orElseThrow().value()).isEqualTo("name " + name);
        }
    }

    @Test
    void keepsValuesExactlyAsTheyGrowAndShrink() {
        Registry registry = connect();
        String largest = "x" + "😀".repeat(Registry.MAX_VALUE_BYTES / 4 - 1) + "xyz";
        for (String value : List.of(largest, "2024-01-01T00:00:00Z", "a\r\n\0b\n", "")) {
            registry.put("config", "main", value);
            assertThat(registry.read("config", "main").orElseThrow().value()).isEqualTo(value);
        }
        assertThatThrownBy(() -> registry.put("config", "main", largest + "!"))
                .hasMessage("The config 'main' takes 524289 bytes; the limit is 524288");
    }

    @Test
    void racingSwapsLoseNoUpdate() {
        connect().put("counter", "main", "0");
        Race.run(4, racer -> increment(connect(), 10));
        assertThat(connect().read("counter", "main").orElseThrow().value()).isEqualTo("40");
    }

    @Test
    void racingCreatorsAgree() {
        Set<String> secrets = ConcurrentHashMap.newKeySet();
        Race.run(4, racer -> secrets.add(connect().readOrCreate("secret", "main", () -> "of " + racer)));
        assertThat(secrets).hasSize(1);
    }

    @Test
    void refusesANewerFormatByName() throws IOException {
        Registry registry = connect();
        registry.put("config", "main", "a");
        writeNewerFormat();
        assertThatThrownBy(() -> registry.read("config", "main"))
                .hasMessage("The config 'main' is in registry format 2, and this release reads up to 1");
    }

    static void increment(Registry registry, int times) {
        int done = 0;
        while (done < times) {
            Registry.Entry entry = registry.read("counter", "main").orElseThrow();
            if (registry.swap("counter", "main", entry.etag(), String.valueOf(Long.parseLong(entry.value()) + 1))) {
                done++;
            }
        }
    }
}
