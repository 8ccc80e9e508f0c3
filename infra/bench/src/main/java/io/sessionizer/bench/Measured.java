package io.sessionizer.bench;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;

/** What one run took, by the clock and in CPU time. */
record Measured(Duration elapsed, Duration cpu) {
    static Measured median(List<Measured> runs) {
        return new Measured(median(runs, Measured::elapsed), median(runs, Measured::cpu));
    }

    private static Duration median(List<Measured> runs, Function<Measured, Duration> figure) {
        return runs.stream().map(figure).sorted().toList().get(runs.size() / 2);
    }

    /** With its running descendants'. */
    static Duration cpuOf(long pid) {
        ProcessHandle process = ProcessHandle.of(pid).orElseThrow();
        return Stream.concat(Stream.of(process), process.descendants())
                .flatMap(each -> each.info().totalCpuDuration().stream())
                .reduce(Duration.ZERO, Duration::plus);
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
