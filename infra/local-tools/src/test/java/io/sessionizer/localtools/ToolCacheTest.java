package io.sessionizer.localtools;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ToolCacheTest {
    @TempDir
    Path root;

    @Test
    void theMostSpecificVariableNamesTheFolder() {
        assertThat(ToolCache.of(Map.of("SESSIONIZER_CACHE", "/own", "XDG_CACHE_HOME", "/xdg"))
                        .root())
                .hasToString("/own");
        assertThat(ToolCache.of(Map.of("XDG_CACHE_HOME", "/xdg", "HOME", "/ann"))
                        .root())
                .hasToString("/xdg/sessionizer");
        assertThat(ToolCache.of(Map.of("XDG_CACHE_HOME", "", "HOME", "/ann")).root())
                .hasToString("/ann/.cache/sessionizer");
    }

    @Test
    void aFailedInstallLeavesNothingToTheNext() throws Exception {
        ToolCache cache = new ToolCache(root);
        assertThatIOException()
                .isThrownBy(() -> cache.install("tool", "a tool", folder -> {
                    Files.createFile(folder.resolve("half"));
                    throw new IOException("offline");
                }));

        Path installed = cache.install("tool", "a tool", folder -> Files.createFile(folder.resolve("whole")));

        assertThat(installed.toFile().list()).containsExactly("whole");
    }

    @Test
    void racingProcessesAndThreadsInstallOnce() throws Exception {
        ProcessBuilder racer = TestJvm.running(Racer.class, root.toString());
        try (ChildProcess first = ChildProcess.start(racer, root.resolve("first.log"));
                ChildProcess second = ChildProcess.start(racer, root.resolve("second.log"))) {
            assertThat(first.awaitExit(Duration.ofMinutes(1)))
                    .as(first.output())
                    .isZero();
            assertThat(second.awaitExit(Duration.ofMinutes(1)))
                    .as(second.output())
                    .isZero();
            assertThat(first.output() + second.output()).containsOnlyOnce("Fetching a tool");
        }
        assertThat(root.resolve("installs")).hasContent("one");
    }

    /** Asks for a slow install from several threads, and fails unless each finds it whole. */
    static final class Racer {
        public static void main(String[] arguments) throws Exception {
            Path root = Path.of(arguments[0]);
            Callable<Long> use = () -> Files.size(new ToolCache(root)
                    .install("tool", "a tool", folder -> {
                        Files.writeString(root.resolve("installs"), "one\n", CREATE, APPEND);
                        LockSupport.parkNanos(Duration.ofSeconds(1).toNanos());
                        Files.createFile(folder.resolve("whole"));
                    })
                    .resolve("whole"));
            ExecutorService threads = Executors.newCachedThreadPool();
            var uses = threads.invokeAll(Collections.nCopies(3, use));
            threads.shutdown();
            for (Future<Long> result : uses) {
                result.get();
            }
        }
    }
}
