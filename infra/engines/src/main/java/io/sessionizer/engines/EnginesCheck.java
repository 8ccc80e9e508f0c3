package io.sessionizer.engines;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Preconditions;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import io.sessionizer.engines.Engine.Scan;
import io.sessionizer.localtools.Folders;
import io.sessionizer.localtools.Program;
import io.sessionizer.testparts.Click;
import io.sessionizer.testparts.Clicks;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Fails, and keeps its folder, unless every engine reads what the API serves. */
public final class EnginesCheck {
    private static final int DEVICES = 40;
    private static final int CLICKS = 6_000;
    private static final int BATCH = 500;
    private static final int FIRST_BATCHES = 4;
    private static final List<String> WAYS = List.of("catalog", "path");

    /** Two tables, with two days each. */
    private static final int FILES_WHEN_COMPACT = 4;

    /** The clicks lie on both sides of it, and so in two partitions. */
    private final Instant midnight = Instant.now().truncatedTo(ChronoUnit.DAYS).minus(Duration.ofDays(3));

    private final Dev dev;
    private final Path folder;
    private final List<Engine> engines;
    private final Iterator<List<Click>> batches;

    private EnginesCheck(Dev dev, Path folder, Program python) throws IOException {
        this.dev = dev;
        this.folder = folder;
        Manual manual = new Manual(Files.readString(Dev.ROOT.resolve("docs/engines.md")), dev.url);
        engines = List.of(new PyIceberg(python, manual, folder), new Spark(manual, folder));
        long start = midnight.minus(Dev.TIMEOUT.multipliedBy(8)).toEpochMilli();
        List<Click> clicks = Clicks.withLogins(new Random(1), DEVICES, CLICKS, start, Dev.TIMEOUT.toMillis(), true);
        batches = Lists.partition(clicks, BATCH).iterator();
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Program python = PyIceberg.install();
        Path folder = Files.createTempDirectory("sessionizer-engines");
        System.out.println("Working in " + folder);
        try (Dev dev = new Dev(folder)) {
            new EnginesCheck(dev, folder, python).run();
        }
        Folders.delete(folder);
        System.out.println("Every engine reads what the API serves.");
    }

    private void run() throws IOException, InterruptedException {
        for (int i = 0; i < FIRST_BATCHES; i++) {
            dev.land(batches.next());
        }
        for (Engine engine : engines) {
            for (String way : WAYS) {
                // dev runs maintain by itself now and then, and a read that it overtook does not count as before.
                do {
                    requireSmallFiles();
                    compare("Before maintain", engine, way, ApiRows.of(dev));
                } while (isCompact());
            }
        }

        requireSmallFiles();
        ApiRows before = ApiRows.of(dev);
        dev.run("maintain");
        Preconditions.checkState(isCompact(), "maintain left %s files", dataFiles());
        ApiRows after = ApiRows.of(dev);
        Rows.requireSame("The API's sessions after maintain", before.sessions(), after.sessions());
        Rows.requireSame("The API's events after maintain", before.events(), after.events());
        for (Engine engine : engines) {
            for (String way : WAYS) {
                compare("After maintain", engine, way, after);
            }
        }
    }

    private void requireSmallFiles() throws IOException, InterruptedException {
        while (isCompact()) {
            System.out.println("dev has run maintain by itself, so more clicks are sent.");
            dev.land(batches.next());
        }
    }

    private boolean isCompact() throws IOException {
        return dataFiles() == FILES_WHEN_COMPACT;
    }

    private long dataFiles() throws IOException {
        return dev.total("sessions", "data-files") + dev.total("events", "data-files");
    }

    private void compare(String when, Engine engine, String way, ApiRows api) throws IOException {
        Preconditions.checkState(api.merges() > 0, "No sessions merged, so the join would prove nothing");
        String who = "%s, %s by %s".formatted(when, engine.name(), way);
        Map<Scan, List<JsonNode>> scans = scans(api);
        Path out = Files.createTempDirectory(folder, engine.name());
        engine.read(way, List.copyOf(scans.keySet()), out);
        for (Map.Entry<Scan, List<JsonNode>> scan : scans.entrySet()) {
            String name = scan.getKey().name();
            Rows.requireSame(who + ", " + name, scan.getValue(), Rows.in(out.resolve(name)));
        }
        Rows.requireSame(who + ", the join", api.joined(), Rows.in(out.resolve("joined")));
        System.out.printf(
                "%s: the same %d events and %d sessions, with %d merged ids, from %d files%n",
                who, api.events().size(), api.sessions().size(), api.merges(), dataFiles());
    }

    /** With a condition an engine skips files by their partitions and statistics, which a whole scan never tests. */
    private ImmutableMap<Scan, List<JsonNode>> scans(ApiRows api) {
        Instant cut = midnight.plus(Dev.TIMEOUT);
        return ImmutableMap.of(
                new Scan("sessions", "sessions", "true"),
                api.sessions(),
                new Scan("events", "events", "true"),
                api.events(),
                new Scan(
                        "later-sessions",
                        "sessions",
                        "started_at >= '" + cut.toString().replace("Z", "+00:00") + "'"),
                api.sessions().stream()
                        .filter(row ->
                                !Instant.parse(row.path("started_at").asText()).isBefore(cut))
                        .toList(),
                new Scan("one-users-events", "events", "user_id = 'u7'"),
                api.events().stream()
                        .filter(row -> row.path("user_id").asText().equals("u7"))
                        .toList());
    }
}
