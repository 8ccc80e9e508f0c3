package io.sessionizer.engines;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Preconditions;
import io.sessionizer.localtools.ChildProcess;
import io.sessionizer.localtools.Program;
import io.sessionizer.testparts.Click;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;

/** {@code ./sessionizer dev} in a folder, driven as a user drives it. */
final class Dev implements AutoCloseable {
    static final Path ROOT = Path.of(System.getProperty("sessionizer.root"));
    static final Duration PATIENCE = Duration.ofMinutes(10);
    static final Duration TIMEOUT = Duration.ofSeconds(2);

    private static final Pattern RUNNING = Pattern.compile("is running at (\\S+),");
    private static final Duration POLL = Duration.ofMillis(500);

    final String url;

    private final Path folder;
    private final ChildProcess process;
    private long sent;

    Dev(Path folder) throws IOException {
        this.folder = folder;
        String timeout = TIMEOUT.toSeconds() + "s";
        process = ChildProcess.start(
                command("dev", "--port", "0", "--timeout", timeout, "--lateness", timeout), folder.resolve("dev.log"));
        url = process.awaitReady(RUNNING, PATIENCE).group(1);
    }

    void run(String... arguments) throws IOException {
        ChildProcess.run(command(arguments), folder.resolve(arguments[0] + ".log"), PATIENCE);
    }

    private ProcessBuilder command(String... arguments) {
        ProcessBuilder command = new Program(ROOT.resolve("sessionizer")).command(arguments);
        // The caller's variables may name a real pipeline.
        command.environment().keySet().removeIf(name -> name.matches("SESSIONIZER_(?!CACHE).*"));
        return command.directory(folder.toFile());
    }

    /** Sends the clicks, and returns once history has them and all of their sessions. */
    void land(List<Click> clicks) throws IOException, InterruptedException {
        Path file = Files.write(
                folder.resolve("clicks.jsonl"), clicks.stream().map(Click::json).toList());
        run("send", file.toString());
        sent += clicks.size();
        Instant deadline = Instant.now().plus(PATIENCE);
        while (!hasLanded()) {
            Preconditions.checkState(Instant.now().isBefore(deadline), "The clicks did not land in %s", PATIENCE);
            Thread.sleep(POLL.toMillis());
        }
    }

    private boolean hasLanded() throws IOException {
        JsonNode totals = get("/v1/metrics?status=final").at("/data/0");
        return totals.path("events").asLong() == sent
                && total("events", "records") == sent
                && total("sessions", "records") == totals.path("sessions").asLong();
    }

    /** One of the totals in the summary of the table's current snapshot. */
    long total(String table, String what) throws IOException {
        JsonNode metadata =
                get("/iceberg/v1/namespaces/sessionizer/tables/" + table).path("metadata");
        return metadata.path("snapshots")
                .valueStream()
                .filter(snapshot -> snapshot.path("snapshot-id").equals(metadata.path("current-snapshot-id")))
                .mapToLong(snapshot -> snapshot.at("/summary/total-" + what).asLong())
                .sum();
    }

    JsonNode get(String path) throws IOException {
        try (InputStream body = URI.create(url + path).toURL().openStream()) {
            return Rows.JSON.readTree(body);
        }
    }

    @Override
    public void close() {
        process.close();
    }
}
