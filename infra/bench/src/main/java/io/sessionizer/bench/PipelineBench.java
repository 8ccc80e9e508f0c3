package io.sessionizer.bench;

import com.google.common.base.Preconditions;
import io.sessionizer.localtools.ChildProcess;
import io.sessionizer.service.connect.Variable;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "pipeline",
        description =
                "A worker and a Redis on a day's backlog, one event a message, until history holds every session.")
final class PipelineBench implements Callable<Integer> {
    @Mixin
    private final ClickOptions clicks = new ClickOptions(5_000_000, 0);

    @Option(names = "--runs", description = "How often to measure (${DEFAULT-VALUE}).")
    private int runs = 3;

    @Option(names = "--worker-options", description = "Flags for the worker's JVM (${DEFAULT-VALUE}).")
    private String workerOptions = "-Xmx2g";

    @Override
    public Integer call() throws IOException, InterruptedException {
        Workload workload = clicks.workload();
        List<Measured> results = new ArrayList<>();
        for (int run = 1; run <= runs; run++) {
            results.add(measure(workload));
            System.out.printf("Run %d: %s%n", run, results.get(run - 1).describe(workload.events()));
        }
        System.out.println("Median: " + Measured.median(results).describe(workload.events()));
        return 0;
    }

    private Measured measure(Workload workload) throws IOException, InterruptedException {
        try (Deployment deployment = new Deployment(false)) {
            workload.forEachBatch(deployment::send);
            deployment.setHubTime(deployment.hubTime() + 3 * Workload.TIMEOUT.toMillis());
            // A day passes in a minute here, so at the usual interval the shards would take snapshots without a break.
            deployment.variables.put(Variable.SNAPSHOT_EVERY.key(), "1d");
            ChildProcess worker = deployment.start(workerOptions, "worker");
            Duration elapsed = Deployment.waitUntil(
                    () -> !worker.isAlive() || workload.isLanded(deployment), Duration.ofMillis(250));
            Preconditions.checkState(worker.isAlive(), worker.output());
            Measured measured = new Measured(
                    elapsed,
                    Measured.cpuOf(worker.pid())
                            .plus(Measured.cpuOf(deployment.redis.process().pid())));
            workload.checkSessions(deployment);
            return measured;
        }
    }
}
