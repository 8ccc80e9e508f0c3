package io.sessionizer.bench;

import com.google.common.base.Preconditions;
import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;

/** What one run took, by the clock and in CPU time. */
record Measured(Duration elapsed, Duration cpu) {
    private static final long MILLIS_PER_TICK = 10;

    static Measured median(List<Measured> runs) {
        return new Measured(median(runs, Measured::elapsed), median(runs, Measured::cpu));
    }

    private static Duration median(List<Measured> runs, Function<Measured, Duration> figure) {
        return runs.stream().map(figure).sorted().toList().get(runs.size() / 2);
    }

    /** With its descendants', those that have ended too, such as the one in which Redis rewrites its log. */
    static Duration cpuOf(long pid) {
        ProcessHandle process = ProcessHandle.of(pid).orElseThrow();
        return Duration.ofMillis(MILLIS_PER_TICK
                * Stream.concat(Stream.of(process), process.descendants())
                        .mapToLong(Measured::ticksOf)
                        .sum());
    }

    /** User and system time, its own and its ended children's, as proc(5) has them. */
    private static long ticksOf(ProcessHandle process) {
        try {
            String stat = Files.readString(Path.of("/proc", Long.toString(process.pid()), "stat"));
            return Splitter.on(' ')
                    .splitToStream(stat.substring(stat.lastIndexOf(')')))
                    .skip(12)
                    .limit(4)
                    .mapToLong(Long::parseLong)
                    .sum();
        } catch (IOException e) {
            Preconditions.checkState(!process.isAlive(), "cannot read a process's times: %s", e);
            return 0;
        }
    }

    double seconds() {
        return elapsed.toMillis() / 1000.0;
    }

    double cpuSeconds() {
        return cpu.toMillis() / 1000.0;
    }

    String describe(long events) {
        return String.format(
                Locale.ROOT,
                "%,.0f events/s, %,.0f events per CPU-second (%.1f s, %.1f CPU-seconds)",
                events / seconds(),
                events / cpuSeconds(),
                seconds(),
                cpuSeconds());
    }
}
