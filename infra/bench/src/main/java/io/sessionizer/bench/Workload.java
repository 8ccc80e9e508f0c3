package io.sessionizer.bench;

import com.dynatrace.hash4j.hashing.Hashing;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.sessionizer.testparts.Click;
import io.sessionizer.testparts.ExpectedSession;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/**
 * A file of clicks, and the answer that any engine must give for it.
 *
 * @param checksum the sum of the expected sessions' hashes
 */
record Workload(Path file, long events, long sessions, long checksum) {
    static final Duration TIMEOUT = Duration.ofMinutes(30);

    private static final ObjectMapper JSON = new ObjectMapper();

    static Workload of(Path file) throws IOException {
        try (Stream<String> lines = Files.lines(file)) {
            List<Click> clicks = lines.map(Workload::parse).toList();
            List<ExpectedSession> expected = ExpectedSession.of(clicks, TIMEOUT.toMillis());
            return new Workload(
                    file,
                    clicks.size(),
                    expected.size(),
                    expected.stream().mapToLong(Workload::hashOf).sum());
        }
    }

    static long hashOf(ExpectedSession session) {
        return Hashing.komihash5_0().hashCharsToLong(session.toString());
    }

    static Click parse(String line) {
        try {
            JsonNode click = JSON.readTree(line);
            return new Click(
                    click.path("message_id").asText(),
                    "",
                    click.path("user_id").textValue(),
                    click.path("anonymous_id").textValue(),
                    click.path("channel").asText().intern(),
                    Instant.parse(click.path("timestamp").asText()).toEpochMilli(),
                    0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
