package io.sessionizer.bench;

import com.google.common.base.Preconditions;
import com.google.common.base.Stopwatch;
import io.sessionizer.localtools.ChildProcess;
import io.sessionizer.localtools.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A temporary folder, and the processes that run in it. */
final class Scratch implements AutoCloseable {
    /** Generous enough for the slowest peer on the largest input. */
    private static final Duration LONGEST_RUN = Duration.ofHours(2);

    /** The last line of the shell's {@code times}: its children's user and system time. */
    private static final Pattern TIMES = Pattern.compile("(\\d+)m([\\d.]+)s (\\d+)m([\\d.]+)s\\s*\\z");

    record Finished(Measured measured, String output) {}

    final Path folder = Files.createTempDirectory("sessionizer-bench");

    private final Deque<ChildProcess> processes = new ArrayDeque<>();

    Scratch() throws IOException {}

    ChildProcess start(ProcessBuilder command) throws IOException {
        processes.push(ChildProcess.start(command.directory(folder.toFile()), newLog()));
        return processes.element();
    }

    /** Runs a command to its end. The system forgets a process's CPU time as it exits, so a shell reports it. */
    Finished run(ProcessBuilder command) throws IOException {
        command.command().addAll(0, List.of("/bin/sh", "-c", "\"$@\" && times", "sh"));
        Stopwatch clock = Stopwatch.createStarted();
        String output = ChildProcess.run(command.directory(folder.toFile()), newLog(), LONGEST_RUN);
        Duration elapsed = clock.elapsed();
        Matcher times = TIMES.matcher(output);
        Preconditions.checkState(times.find(), "no CPU times in: %s", output);
        double seconds = 60 * (Double.parseDouble(times.group(1)) + Double.parseDouble(times.group(3)))
                + Double.parseDouble(times.group(2))
                + Double.parseDouble(times.group(4));
        return new Finished(new Measured(elapsed, Duration.ofMillis(Math.round(seconds * 1000))), output);
    }

    private Path newLog() throws IOException {
        return Files.createTempFile(folder, "process", ".log");
    }

    void stopAll() {
        while (!processes.isEmpty()) {
            processes.pop().close();
        }
    }

    @Override
    public void close() throws IOException {
        stopAll();
        Folders.delete(folder);
    }
}
