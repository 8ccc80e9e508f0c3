package io.sessionizer.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which clicks to run on. */
final class ClickOptions {
    @Option(names = "--events", description = "How many clicks to generate (${DEFAULT-VALUE}).")
    private int events;

    @Option(names = "--login-rate", description = "The share of anonymous visits that log in (${DEFAULT-VALUE}).")
    private double loginRate;

    @Option(names = "--file", description = "Clicks as JSON Lines, nearly in time order, in place of generated ones.")
    private @Nullable Path file;

    ClickOptions(int events, double loginRate) {
        this.events = events;
        this.loginRate = loginRate;
    }

    Workload workload() throws IOException {
        Path clicks = file;
        if (clicks == null) {
            clicks = Files.createTempFile("clicks", ".jsonl");
            clicks.toFile().deleteOnExit();
            ClickFile.write(clicks, events, loginRate);
        }
        Workload workload = Workload.of(clicks);
        System.out.printf(Locale.ROOT, "%,d events, %,d sessions%n", workload.events(), workload.sessions());
        return workload;
    }
}
