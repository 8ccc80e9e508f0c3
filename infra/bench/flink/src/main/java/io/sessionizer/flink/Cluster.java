package io.sessionizer.flink;

import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Flink inside this JVM, on loopback, with a slot for each core and a checkpoint on disk every 10 seconds. */
final class Cluster {
    private static final String LOOPBACK = "127.0.0.1";

    private Cluster() {}

    /** @param backend {@code hashmap} or {@code rocksdb} */
    static StreamExecutionEnvironment in(Path folder, String backend) {
        Configuration settings = new Configuration();
        Stream.of(
                        "rest.address",
                        "rest.bind-address",
                        "jobmanager.rpc.address",
                        "jobmanager.bind-host",
                        "taskmanager.host",
                        "taskmanager.bind-host")
                .forEach(name -> settings.setString(name, LOOPBACK));
        settings.setString("rest.bind-port", "0");
        settings.setString("io.tmp.dirs", folder.toString());
        settings.setString("restart-strategy.type", "none");

        settings.setString("pipeline.object-reuse", "true");
        settings.setString("pipeline.generic-types", "false");
        settings.setString("execution.checkpointing.interval", "10s");
        settings.setString(
                "execution.checkpointing.dir",
                folder.resolve("checkpoints").toUri().toString());
        settings.setString("state.backend.type", backend);

        // These matter only to RocksDB.
        settings.setString("execution.checkpointing.incremental", "true");
        settings.setString("taskmanager.memory.managed.size", "1g");
        settings.setString("state.backend.rocksdb.timer-service.factory", "heap");
        settings.setString("state.backend.rocksdb.use-bloom-filter", "true");
        settings.setString("state.backend.rocksdb.compression.per.level", "NO_COMPRESSION");
        return StreamExecutionEnvironment.createLocalEnvironment(
                Runtime.getRuntime().availableProcessors(), settings);
    }
}
