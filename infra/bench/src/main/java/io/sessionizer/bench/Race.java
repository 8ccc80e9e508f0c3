package io.sessionizer.bench;

import com.google.common.base.Preconditions;
import com.google.common.collect.Maps;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** Runs contenders turn about, so that the machine's mood favours none, and prints how they compare. */
final class Race {
    @Option(names = "--runs", description = "How often to measure each (${DEFAULT-VALUE}).")
    private int runs = 3;

    @Option(names = "--only", split = ",", paramLabel = "NAME", description = "Leave the other contenders out.")
    private List<String> only = List.of();

    @Option(names = "--heap", description = "For every contender's JVM (${DEFAULT-VALUE}).")
    private String heap = "2g";

    @Option(names = "--our-options", description = "More flags for Sessionizer's JVM, such as a profiler's.")
    private String ourOptions = "";

    @Option(names = "--peer-options", description = "The same for the others'.")
    private String peerOptions = "";

    String ourOptions() {
        return "-Xmx" + heap + " " + ourOptions;
    }

    String peerOptions() {
        return "-Xmx" + heap + " " + peerOptions;
    }

    /** The ratios say how many times faster the first is. */
    void run(long events, Contender... all) throws IOException, InterruptedException {
        List<String> names = Stream.of(all).map(Contender::name).toList();
        Preconditions.checkArgument(names.containsAll(only), "--only takes any of %s", names);
        Preconditions.checkArgument(runs > 0, "--runs must be at least 1");
        Map<String, List<Measured>> results = new LinkedHashMap<>();
        Map<String, String> firstToGive = new HashMap<>();
        for (int run = 1; run <= runs; run++) {
            for (Contender contender : all) {
                if (only.isEmpty() || only.contains(contender.name())) {
                    Contender.Result result = contender.run().once();
                    System.out.printf(
                            "Run %d, %s: %s%n",
                            run, contender.name(), result.measured().describe(events));
                    firstToGive.putIfAbsent(result.fingerprint(), contender.name());
                    Preconditions.checkState(firstToGive.size() == 1, "the rows differ: %s", firstToGive);
                    results.computeIfAbsent(contender.name(), unused -> new ArrayList<>())
                            .add(result.measured());
                }
            }
        }
        print(events, Maps.transformValues(results, Measured::median));
    }

    private static void print(long events, Map<String, Measured> medians) {
        Map.Entry<String, Measured> first = medians.entrySet().iterator().next();
        System.out.printf(
                "%n%-14s %8s %8s %10s %13s   %s's lead%n",
                "median", "seconds", "CPU-s", "events/s", "events/CPU-s", first.getKey());
        medians.forEach((name, median) -> System.out.printf(
                Locale.ROOT,
                "%-14s %8.1f %8.1f %,10.0f %,13.0f   %.2fx by the clock, %.2fx by CPU%n",
                name,
                median.seconds(),
                median.cpuSeconds(),
                events / median.seconds(),
                events / median.cpuSeconds(),
                median.seconds() / first.getValue().seconds(),
                median.cpuSeconds() / first.getValue().cpuSeconds()));
        System.out.println();
    }
}
