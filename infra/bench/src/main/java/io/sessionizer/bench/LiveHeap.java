package io.sessionizer.bench;

import com.google.common.base.Stopwatch;
import io.sessionizer.localtools.ChildProcess;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A JVM's live heap, found by forcing a full collection now and then. */
final class LiveHeap {
    private static final Duration EVERY = Duration.ofSeconds(4);

    /** A forced collection's size afterwards, and on the next line its user and system time. */
    private static final Pattern FORCED = Pattern.compile(
            "Pause (Young|Full) \\(Diagnostic Command\\) \\d+M->(\\d+)M.*\\R.*User=([\\d.]+)s Sys=([\\d.]+)s");

    private final Path log;
    private final Stopwatch sinceLast = Stopwatch.createStarted();

    LiveHeap(Path folder) {
        log = folder.resolve("gc.log");
    }

    String javaOptions() {
        return "-Xlog:gc,gc+cpu:file=" + log;
    }

    void sampleIfDue(ChildProcess jvm) {
        if (sinceLast.elapsed().compareTo(EVERY) >= 0) {
            try {
                ChildProcess.run(
                        Commands.collectGarbage(jvm.pid()), log.resolveSibling("jcmd.log"), Deployment.PATIENCE);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            sinceLast.reset().start();
        }
    }

    long peakMegabytes() throws IOException {
        return forced().filter(pause -> pause.group(1).equals("Full"))
                .mapToLong(pause -> Long.parseLong(pause.group(2)))
                .max()
                .orElseThrow(() -> new IllegalStateException("the run was too short to sample its heap"));
    }

    /** What the sampling cost the JVM. */
    double cpuSeconds() throws IOException {
        return forced().mapToDouble(pause -> Double.parseDouble(pause.group(3)) + Double.parseDouble(pause.group(4)))
                .sum();
    }

    private Stream<MatchResult> forced() throws IOException {
        return FORCED.matcher(Files.readString(log)).results();
    }
}
