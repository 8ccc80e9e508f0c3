package io.sessionizer.launcher.commands;

import io.sessionizer.launcher.cli.ConfigOptions;
import io.sessionizer.launcher.cli.Lifetime;
import io.sessionizer.service.Worker;
import io.sessionizer.service.config.Config;
import io.sessionizer.service.connect.Connections;
import io.sessionizer.service.connect.Pipeline;
import io.sessionizer.service.plan.Plan;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "worker", description = "Run the stream worker. Connections come from SESSIONIZER_* variables.")
public final class WorkerCommand implements Callable<Integer> {
    @Mixin
    private final ConfigOptions options = new ConfigOptions();

    @Override
    public Integer call() throws InterruptedException {
        Config config = options.config();
        Plan unused = Plan.of(config); // Its mistakes come first, as they need no service to find.
        Connections connections = new Connections(System.getenv());
        Duration landEvery = connections.landEvery();
        try (Lifetime lifetime = new Lifetime()) {
            lifetime.keep(new Worker(lifetime.keep(new Pipeline(connections)), config, landEvery));
            LoggerFactory.getLogger(WorkerCommand.class).info("The worker is running");
            lifetime.awaitSignal();
        }
        return 0;
    }
}
