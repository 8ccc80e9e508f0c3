package io.sessionizer.localtools;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RedisServerTest {
    @TempDir
    Path folder;

    @Test
    void keepsItsDataThroughAKillAndAnswersOnlyOnceItIsLoaded() throws Exception {
        Path data = folder.resolve("with a space");
        int port;
        try (RedisServer redis = RedisServer.start(data, 0)) {
            port = redis.port();
            ask(redis, "SET visitor ann");
            redis.process().kill();
        }
        try (RedisServer redis = RedisServer.start(data, port, "--key-load-delay", "300000")) {
            assertThat(redis.url()).isEqualTo("redis://127.0.0.1:" + port);
            assertThat(ask(redis, "GET visitor")).contains("ann");
        }
    }

    @Test
    void listensOnLoopbackEvictsNothingAndTakesExtraSettings() throws Exception {
        try (RedisServer redis = RedisServer.start(folder, 0, "--appendfsync", "always")) {
            assertThat(ask(redis, "CONFIG GET bind")).contains("\n127.0.0.1\r");
            assertThat(ask(redis, "CONFIG GET maxmemory-policy")).contains("noeviction");
            assertThat(ask(redis, "CONFIG GET save")).contains("save\r\n$0\r");
            assertThat(ask(redis, "CONFIG GET appendfsync")).contains("always");
        }
    }

    @Test
    void aTakenPortSaysSo() throws Exception {
        try (RedisServer first = RedisServer.start(folder.resolve("first"), 0)) {
            assertThatIOException()
                    .isThrownBy(() -> RedisServer.start(folder.resolve("second"), first.port()))
                    .withMessageContaining(first.port() + ": the port is taken");
        }
    }

    @Test
    void aRefusedSettingIsShown() {
        assertThatIOException()
                .isThrownBy(() -> RedisServer.start(folder, 0, "--no-such-setting", "1"))
                .withMessageContainingAll("redis-server exited", "no-such-setting");
    }

    @Test
    void withNoWayToFetchItSaysHowToInstallIt() throws Exception {
        ProcessBuilder jvm = TestJvm.running(Start.class, folder.toString());
        Path bin = Files.createDirectory(folder.resolve("bin"));
        assertThat(Files.createFile(bin.resolve("apk")).toFile().setExecutable(true))
                .isTrue();
        jvm.command().addAll(0, List.of("env", "PATH=" + bin));

        assertThatIOException()
                .isThrownBy(() -> ChildProcess.run(jvm, folder.resolve("jvm.log"), Duration.ofMinutes(1)))
                .withMessageContaining("redis-server is not on PATH. Install it with: sudo apk add redis");
    }

    static final class Start {
        public static void main(String[] arguments) throws IOException {
            RedisServer.start(Path.of(arguments[0]), 0).close();
        }
    }

    private static String ask(RedisServer redis, String command) throws IOException {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), redis.port())) {
            socket.getOutputStream().write((command + "\r\nQUIT\r\n").getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }
}
