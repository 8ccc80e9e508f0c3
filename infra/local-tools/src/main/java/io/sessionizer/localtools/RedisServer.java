package io.sessionizer.localtools;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;

/** A real redis-server on loopback, which keeps its data and its log in one directory. */
public final class RedisServer implements AutoCloseable {
    private static final String HOST = "127.0.0.1";
    private static final Duration LOAD_TIMEOUT = Duration.ofMinutes(10);

    /** Logged once the data is loaded. Unlike a reply on the port, it cannot come from some other server. */
    private static final Pattern READY = Pattern.compile("Ready to accept connections");

    private final ChildProcess process;
    private final int port;

    private RedisServer(ChildProcess process, int port) {
        this.process = process;
        this.port = port;
    }

    /**
     * Starts a server, and returns once it has loaded its data and takes commands.
     *
     * @param port 0 picks a free one
     * @param extraArguments settings that add to ours or replace them, such as {@code "--cluster-enabled", "yes"}
     */
    public static RedisServer start(Path directory, int port, String... extraArguments) throws IOException {
        Program redis = RedisProgram.find(ToolCache.ofUser());
        int freePort = requireFree(port);
        ProcessBuilder command = redis.command(
                        "--bind",
                        HOST,
                        "--port",
                        Integer.toString(freePort),
                        "--appendonly",
                        "yes",
                        "--appendfsync",
                        "everysec",
                        "--save",
                        "",
                        // Under load the log is otherwise rewritten every few seconds, mostly to compress what already
                        // is.
                        "--auto-aof-rewrite-min-size",
                        "512mb",
                        "--rdbcompression",
                        "no",
                        "--maxmemory-policy",
                        "noeviction")
                .directory(Files.createDirectories(directory).toFile());
        command.command().addAll(List.of(extraArguments));
        // Redis refuses to start under a locale that the machine lacks.
        command.environment().put("LC_ALL", "C");
        ChildProcess process = ChildProcess.start(command, directory.resolve("redis.log"));
        process.awaitReady(READY, LOAD_TIMEOUT);
        return new RedisServer(process, freePort);
    }

    private static int requireFree(int port) throws IOException {
        try (ServerSocket probe = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return probe.getLocalPort();
        } catch (BindException e) {
            throw new BindException("Redis cannot listen on %s:%d: the port is taken or reserved (%s)"
                    .formatted(HOST, port, e.getMessage()));
        }
    }

    public int port() {
        return port;
    }

    public String url() {
        return "redis://" + HOST + ":" + port;
    }

    public ChildProcess process() {
        return process;
    }

    /** Stops the server, which first writes out all that it has acknowledged. */
    @Override
    public void close() {
        process.close();
    }
}
