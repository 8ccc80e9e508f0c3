package io.sessionizer.localtools;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class ChildProcessTest {
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final Pattern READY = Pattern.compile("ready (\\d+)\n");
    private static final String SERVE = "echo ready $$; while :; do sleep 0.1; done";

    @TempDir
    Path folder;

    @Test
    void passesOnArgumentsDirectoryAndEnvironmentButNoInput() throws Exception {
        ProcessBuilder command = new ProcessBuilder(
                        "sh", "-c", "cat; pwd -P; echo \"$1\" \"$WORD\" >&2", "sh", "$HOME  *")
                .directory(folder.toFile());
        command.environment().put("WORD", "hello");

        assertThat(ChildProcess.run(command, log(), PATIENCE)).isEqualTo(folder.toRealPath() + "\n$HOME  * hello\n");
    }

    @Test
    void pidIsTheProgramsOwn() throws Exception {
        try (ChildProcess child = shell(SERVE)) {
            assertThat(child.awaitReady(READY, PATIENCE).group(1)).isEqualTo(Long.toString(child.pid()));
        }
    }

    @Test
    void anEarlyExitFailsWithTheEndOfThisRunsLog() throws Exception {
        Files.writeString(log(), "ready 1\n");
        try (ChildProcess child = shell("echo beginning; seq 100; echo no such setting; exit 3")) {
            assertThatIOException()
                    .isThrownBy(() -> child.awaitReady(READY, PATIENCE))
                    .withMessageStartingWith("sh exited with status 3")
                    .withMessageEndingWith("100\nno such setting")
                    .withMessageNotContaining("beginning");
        }
    }

    @Test
    void aProgramThatIsNeverReadyIsStopped() throws Exception {
        try (ChildProcess child = shell("sleep 600")) {
            assertThatIOException()
                    .isThrownBy(() -> child.awaitReady(READY, Duration.ofMillis(50)))
                    .withMessageContaining("was not ready");
            assertThat(child.isAlive()).isFalse();
        }
    }

    @Test
    void aMissingProgramIsNamed() {
        assertThatIOException()
                .isThrownBy(() -> ChildProcess.run(new ProcessBuilder("no-such-program"), log(), PATIENCE))
                .withMessageContainingAll("no-such-program", "not found");
    }

    @Test
    void closeLetsEvenAPausedProgramTidyUp() throws Exception {
        ChildProcess child = ready("trap 'sleep 0.2; exit 7' TERM; " + SERVE);
        child.pause();

        child.close();

        assertThat(child.awaitExit(Duration.ZERO)).isEqualTo(7);
    }

    @Test
    void closeKillsAProgramThatWillNotStop() throws Exception {
        ChildProcess child = ready("trap '' TERM; " + SERVE);

        child.close();

        assertThat(child.awaitExit(Duration.ZERO)).isEqualTo(128 + 9);
    }

    @Test
    void killGivesNoWarningAndLeavesNothing() throws Exception {
        ChildProcess child = ready("trap 'exit 7' TERM; sleep 600 & " + SERVE);
        List<ProcessHandle> descendants = descendantsOf(child);

        child.kill();

        assertThat(child.awaitExit(Duration.ZERO)).isEqualTo(128 + 9);
        awaitGone(descendants);
    }

    @Test
    void pausesAndResumes() throws Exception {
        try (ChildProcess child = ready(SERVE)) {
            child.pause();
            while (!state(child.pid()).startsWith("T")) {
                Thread.sleep(10);
            }

            child.resume();

            assertThat(state(child.pid())).matches("[RSD].*");
        }
    }

    @Test
    void nothingOutlivesAKilledJvm() throws Exception {
        try (ChildProcess jvm = parentJvm()) {
            List<ProcessHandle> descendants = descendantsOf(jvm);

            jvm.kill();

            awaitGone(descendants);
        }
    }

    @Test
    void ctrlCLeavesTheProgramForTheJvmToStop() throws Exception {
        try (ChildProcess jvm = parentJvm()) {
            // A terminal sends SIGINT to the whole group. SIGTERM goes the same way, and no test runner ignores it.
            new ProcessBuilder("sh", "-c", "kill -s TERM -- -" + jvm.pid())
                    .start()
                    .waitFor();

            jvm.awaitExit(PATIENCE);
            assertThat(jvm.output()).contains("still serving: true");
        }
    }

    /** Runs a program, and says while shutting down whether that program is still there. */
    static final class Parent {
        public static void main(String[] arguments) throws Exception {
            ChildProcess child =
                    ChildProcess.start(new ProcessBuilder("sh", "-c", "sleep 600 & " + SERVE), Path.of(arguments[0]));
            child.awaitReady(READY, PATIENCE);
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                try {
                    child.awaitExit(Duration.ofMillis(500));
                } catch (IOException e) {
                    System.out.println("still serving: " + child.isAlive());
                }
            }));
            System.out.println("ready " + child.pid());
            Thread.currentThread().join();
        }
    }

    private ChildProcess parentJvm() throws IOException {
        ChildProcess jvm = ChildProcess.start(
                TestJvm.running(Parent.class, folder.resolve("inner.log").toString()), log());
        jvm.awaitReady(READY, PATIENCE);
        return jvm;
    }

    private ChildProcess shell(String script) throws IOException {
        return ChildProcess.start(new ProcessBuilder("sh", "-c", script), log());
    }

    private ChildProcess ready(String script) throws IOException {
        ChildProcess child = shell(script);
        child.awaitReady(READY, PATIENCE);
        return child;
    }

    private Path log() {
        return folder.resolve("child.log");
    }

    private static List<ProcessHandle> descendantsOf(ChildProcess child) {
        List<ProcessHandle> descendants =
                ProcessHandle.of(child.pid()).orElseThrow().descendants().toList();
        assertThat(descendants).hasSizeGreaterThan(1);
        return descendants;
    }

    /** A zombie counts as gone: in a container there may be nobody to collect it. */
    private static void awaitGone(List<ProcessHandle> processes) throws Exception {
        for (ProcessHandle process : processes) {
            while (process.isAlive() && !state(process.pid()).startsWith("Z")) {
                Thread.sleep(20);
            }
        }
    }

    private static String state(long pid) throws IOException {
        Process ps = new ProcessBuilder("ps", "-o", "stat=", "-p", Long.toString(pid)).start();
        return new String(ps.getInputStream().readAllBytes(), StandardCharsets.UTF_8).strip();
    }
}
