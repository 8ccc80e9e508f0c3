package io.sessionizer.launcher.cli;

import static java.util.Objects.requireNonNullElse;

import io.sessionizer.service.plan.Config;
import io.sessionizer.service.support.SetupException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say what a session is. */
public final class ConfigOptions {
    @Option(names = "--timeout", paramLabel = "DURATION", description = "The pause that ends a session (30m).")
    private @Nullable Duration timeout;

    @Option(
            names = "--lateness",
            paramLabel = "DURATION",
            description = "How long an ended session still takes late events.")
    private @Nullable Duration lateness;

    @Option(names = "--user", paramLabel = "FIELD", description = "The field that names the user.")
    private @Nullable String user;

    @Option(names = "--time", paramLabel = "FIELD", description = "The field that holds the timestamp.")
    private @Nullable String time;

    @Option(names = "--channel", paramLabel = "FIELD", description = "The field that names the channel.")
    private @Nullable String channel;

    public Config config(Duration defaultTimeout) {
        Duration pause = requireNonNullElse(timeout, defaultTimeout);
        if (pause.isZero()) {
            throw new SetupException("--timeout must be above zero");
        }
        return new Config(
                pause.toMillis(),
                requireNonNullElse(lateness, Config.defaultLateness(pause)).toMillis(),
                user,
                time,
                channel);
    }
}
