package io.sessionizer.bench;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** What one run took, by the clock and in CPU time. */
record Measured(Duration elapsed, Duration cpu) {
    static Measured median(List<Measured> runs) {
        return new Measured(median(runs, Measured::elapsed), median(runs, Measured::cpu));
    }

    private static Duration median(List<Measured> runs, Function<Measured, Duration> figure) {
        return runs.stream().map(figure).sorted().toList().get(runs.size() / 2);
    }

    static Duration cpuOf(long pid) {
        return ProcessHandle.of(pid).orElseThrow().info().totalCpuDuration().orElseThrow();
    }

    String describe(long events) {
        return String.format(
                Locale.ROOT,
                "%,d events/s, %,d events per CPU-second (%.1f s, %.1f CPU-seconds)",
                events * 1000 / elapsed.toMillis(),
                events * 1000 / cpu.toMillis(),
                elapsed.toMillis() / 1000.0,
                cpu.toMillis() / 1000.0);
    }
}
