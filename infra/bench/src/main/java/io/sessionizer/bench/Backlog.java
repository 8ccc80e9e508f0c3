package io.sessionizer.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Iterators;
import io.sessionizer.localhub.HubSpec;
import io.sessionizer.localhub.LocalHub;
import io.sessionizer.service.hub.Hubs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** A local hub that holds a workload as if each click had arrived at its timestamp, and on which all is long over. */
final class Backlog implements AutoCloseable {
    static final int PARTITIONS = 4;

    private static final int EVENTS_PER_SEND = 500;

    private final LocalHub hub;
    private final AtomicLong clockOffset = new AtomicLong();

    Backlog(Path folder, Workload workload) throws IOException {
        hub = LocalHub.start(folder, 0, () -> Instant.ofEpochMilli(System.currentTimeMillis() + clockOffset.get()));
        Stream.of(Hubs.INPUT, Hubs.SHARDS, Hubs.OUTPUT)
                .forEach(name -> hub.createHub(name, HubSpec.of(PARTITIONS).withRetention(Duration.ofDays(90))));
        try (Hubs hubs = new Hubs(hub.connectionString());
                Stream<String> lines = Files.lines(workload.file())) {
            Iterators.partition(lines.iterator(), EVENTS_PER_SEND).forEachRemaining(batch -> {
                clockOffset.set(Workload.parse(batch.get(batch.size() - 1)).timestamp() - System.currentTimeMillis());
                hubs.sendAnywhere(
                                Hubs.INPUT,
                                batch.stream().map(line -> line.getBytes(UTF_8)).toList())
                        .block();
            });
        }
        clockOffset.addAndGet(Workload.TIMEOUT.toMillis() * 3);
    }

    String connectionString() {
        return hub.connectionString();
    }

    @Override
    public void close() {
        hub.close();
    }
}
