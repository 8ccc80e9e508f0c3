package io.sessionizer.bench;

import io.sessionizer.localtools.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "bench",
        mixinStandardHelpOptions = true,
        description = "Measures the whole pipeline on a backlog of clicks, one event a message.")
public final class Bench implements Callable<Integer> {
    @Option(names = "--events", description = "How many clicks to generate (${DEFAULT-VALUE}).")
    private int events = 5_000_000;

    @Option(names = "--file", description = "Clicks as JSON Lines, nearly in time order, in place of generated ones.")
    private @Nullable Path file;

    @Option(names = "--runs", description = "How often to measure (${DEFAULT-VALUE}).")
    private int runs = 3;

    @Option(names = "--worker-options", description = "Flags for the worker's JVM (${DEFAULT-VALUE}).")
    private String workerOptions = "-Xmx2g";

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Bench()).execute(arguments));
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        Path scratch = Files.createTempDirectory("sessionizer-bench");
        try {
            Workload workload =
                    Workload.of(file == null ? ClickFile.write(scratch.resolve("clicks.jsonl"), events) : file);
            System.out.printf(Locale.ROOT, "%,d events, %,d sessions%n", workload.events(), workload.sessions());
            List<Measured> results = new ArrayList<>();
            for (int run = 1; run <= runs; run++) {
                results.add(new PipelineRun(scratch.resolve("run"), workload, workerOptions).measure());
                System.out.printf("Run %d: %s%n", run, results.get(run - 1).describe(workload.events()));
                Folders.delete(scratch.resolve("run"));
            }
            System.out.println("Median: " + Measured.median(results).describe(workload.events()));
        } finally {
            Folders.delete(scratch);
        }
        return 0;
    }
}
