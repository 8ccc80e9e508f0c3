package io.sessionizer.bench;

import io.sessionizer.localtools.ChildProcess;
import io.sessionizer.localtools.RedisServer;
import io.sessionizer.service.connect.Connections;
import io.sessionizer.service.connect.Pipeline;
import io.sessionizer.service.connect.Variable;
import io.sessionizer.service.state.Counter;
import io.sessionizer.testparts.ExpectedSession;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;

/** A worker and a Redis on a backlog, from the worker's start until history holds every session. */
record PipelineRun(Path folder, Workload workload, String workerOptions) {
    Measured measure() throws IOException, InterruptedException {
        try (Backlog backlog = new Backlog(folder.resolve("hub"), workload);
                RedisServer redis = RedisServer.start(folder.resolve("redis"), 0)) {
            Map<String, String> variables = Map.of(
                    Variable.EVENT_HUBS_CONNECTION_STRING.key(), backlog.connectionString(),
                    Variable.REDIS_URL.key(), redis.url(),
                    Variable.DATA_DIR.key(), folder.toString(),
                    Variable.LAND_EVERY.key(), "3s");
            ProcessBuilder command = new ProcessBuilder(
                    Path.of(System.getProperty("sessionizer.root"), "sessionizer")
                            .toString(),
                    "worker");
            command.environment().putAll(variables);
            command.environment().put("JAVA_OPTS", workerOptions);
            try (Pipeline pipeline = new Pipeline(new Connections(variables));
                    ChildProcess worker = ChildProcess.start(command, folder.resolve("worker.log"))) {
                long began = System.nanoTime();
                while (landed(pipeline, "sessions") < workload.sessions()
                        || landed(pipeline, "events")
                                < pipeline.state().progress().count(Counter.COUNTED.of("sessions"))) {
                    if (!worker.isAlive() || worker.output().contains("WARN")) {
                        throw new IOException("The worker failed: " + worker.output());
                    }
                    Thread.sleep(250);
                }
                Measured measured = new Measured(
                        Duration.ofNanos(System.nanoTime() - began),
                        Measured.cpuOf(worker.pid())
                                .plus(Measured.cpuOf(redis.process().pid())));
                check(pipeline);
                return measured;
            }
        }
    }

    private static long landed(Pipeline pipeline, String table) {
        return pipeline.history()
                .existing(table)
                .map(found -> found.iceberg().currentSnapshot())
                .map(snapshot -> Long.valueOf(snapshot.summary().get("total-records")))
                .orElse(0L);
    }

    private void check(Pipeline pipeline) {
        LongAdder checksum = new LongAdder();
        pipeline.history()
                .existing("sessions")
                .orElseThrow()
                .forEachRow(row -> checksum.add(Workload.hashOf(ExpectedSession.fromRow(row))));
        if (checksum.sum() != workload.checksum()) {
            throw new IllegalStateException("history does not hold the expected sessions");
        }
    }
}
