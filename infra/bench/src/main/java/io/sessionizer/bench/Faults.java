package io.sessionizer.bench;

import static java.util.Objects.requireNonNull;

import io.sessionizer.localtools.ChildProcess;
import io.sessionizer.localtools.RedisServer;
import io.sessionizer.windows.Durations;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import redis.clients.jedis.Jedis;

/** Three workers, and every way to hurt them or their services. */
final class Faults {
    private static final int WORKERS = 3;
    /** Workers here live too briefly to repay the optimizing compiler. */
    private static final String WORKER_OPTIONS = "-Xmx1g -XX:TieredStopAtLevel=1";

    private static final Duration PAST_OWNERSHIP = Duration.ofSeconds(13);

    enum Kind {
        KILL_WORKER,
        FREEZE_WORKER,
        FLUSH_REDIS,
        FAIL_OVER_REDIS,
        KILL_REDIS,
        STOP_HUB,
        THROTTLE_HUB,
        FREEZE_STORAGE
    }

    private final Deployment deployment;
    private final Random random;
    private final List<ChildProcess> workers = new ArrayList<>();
    private final int redisPort;
    private Path redisFolder;

    Faults(Deployment deployment, Random random) throws IOException {
        this.deployment = deployment;
        this.random = random;
        this.redisPort = deployment.redis.port();
        this.redisFolder = deployment.folder.resolve("redis");
        for (int i = 0; i < WORKERS; i++) {
            workers.add(startWorker());
        }
    }

    /** As the platform would. A worker that starts during an outage exits, and is started again. */
    void replaceDeadWorkers() {
        workers.replaceAll(worker -> worker.isAlive() ? worker : startWorker());
    }

    void inflict(Kind kind) throws IOException, InterruptedException {
        ChildProcess victim = workers.get(random.nextInt(WORKERS));
        long outage = random.nextLong(500, 4_000);
        switch (kind) {
            case KILL_WORKER -> victim.kill();
            case FREEZE_WORKER -> {
                victim.pause();
                CompletableFuture.delayedExecutor(PAST_OWNERSHIP.toMillis(), TimeUnit.MILLISECONDS)
                        .execute(victim::resume);
            }
            case FLUSH_REDIS -> onRedis(redisPort, Jedis::flushAll);
            case FAIL_OVER_REDIS -> failOver(outage);
            case KILL_REDIS -> {
                deployment.redis.process().kill();
                Thread.sleep(outage);
                deployment.redis = RedisServer.start(redisFolder, redisPort);
            }
            case STOP_HUB -> {
                deployment.hub.close();
                Thread.sleep(outage);
                deployment.hub = deployment.startHub(deployment.hub.port());
            }
            case THROTTLE_HUB -> {
                deployment.hub.setBusy(true);
                Thread.sleep(outage);
                deployment.hub.setBusy(false);
            }
            case FREEZE_STORAGE -> {
                requireNonNull(deployment.azurite).process().pause();
                Thread.sleep(outage * 2);
                deployment.azurite.process().resume();
            }
        }
    }

    /** A replica stops following a while before the primary dies, and then takes over its address. */
    private void failOver(long lostMillis) throws IOException, InterruptedException {
        redisFolder = Files.createTempDirectory(deployment.folder, "redis");
        onRedis(redisPort, primary -> primary.configSet("repl-diskless-sync-delay", "0"));
        RedisServer replica =
                RedisServer.start(redisFolder, 0, "--replicaof", "127.0.0.1", Integer.toString(redisPort));
        replica.process().awaitReady(Pattern.compile("Finished with success"), Deployment.PATIENCE);
        onRedis(replica.port(), Jedis::replicaofNoOne);
        Thread.sleep(lostMillis);
        deployment.redis.process().kill();
        onRedis(replica.port(), promoted -> promoted.configSet("port", Integer.toString(redisPort)));
        deployment.redis = replica;
    }

    private ChildProcess startWorker() {
        try {
            return deployment.start(WORKER_OPTIONS, "worker", "--lateness", Durations.format(Soak.LATENESS));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void onRedis(int port, Consumer<Jedis> command) {
        try (Jedis redis = new Jedis("127.0.0.1", port, (int) Deployment.PATIENCE.toMillis())) {
            command.accept(redis);
        }
    }
}
