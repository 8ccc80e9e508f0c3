package io.sessionizer.launcher.cli;

import java.time.Duration;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** A progress bar on stderr, which appears only once a job has proved long. */
public final class Progress implements AutoCloseable {
    private static final Duration QUIET_FOR = Duration.ofSeconds(1);
    private static final long MEGABYTE = 1 << 20;

    private final String task;
    private final long totalBytes;
    private final long began = System.nanoTime();
    private long doneBytes;
    private @Nullable ProgressBar bar;

    /** {@code totalBytes} is -1 for input of unknown length. */
    public Progress(String task, long totalBytes) {
        this.task = task;
        this.totalBytes = totalBytes;
    }

    public synchronized void advance(long bytes) {
        doneBytes += bytes;
        if (bar == null && doneBytes < totalBytes && elapsed().compareTo(QUIET_FOR) > 0) {
            bar = new ProgressBarBuilder()
                    .setTaskName(task)
                    .setInitialMax(totalBytes)
                    .startsFrom(doneBytes, elapsed())
                    .setUnit(" MB", MEGABYTE)
                    .setStyle(ProgressBarStyle.ASCII)
                    .setConsumer(new DelegatingProgressBarConsumer(line -> System.err.print("\r" + line), 79))
                    .build();
        }
        if (bar != null) {
            bar.stepTo(doneBytes);
        }
    }

    public Duration elapsed() {
        return Duration.ofNanos(System.nanoTime() - began);
    }

    @Override
    public synchronized void close() {
        if (bar != null) {
            bar.close();
            System.err.println();
        }
    }
}
