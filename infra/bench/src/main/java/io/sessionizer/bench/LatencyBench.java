package io.sessionizer.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.sessionizer.localtools.ChildProcess;
import io.sessionizer.service.hub.HubFollower;
import io.sessionizer.service.hub.HubMessage;
import io.sessionizer.service.hub.Hubs;
import io.sessionizer.windows.Durations;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import reactor.core.publisher.Mono;

@Command(
        name = "latency",
        description = "How soon a silent hub's session ends, and how soon partitions move after SIGTERM and kill -9.")
final class LatencyBench implements Callable<Integer> {
    private static final Duration TIMEOUT = Duration.ofSeconds(1);
    private static final int RUNS = 3;
    private static final Duration TO_BALANCE = Duration.ofSeconds(12);
    private static final Pattern READY = Pattern.compile("is running");

    @Override
    public Integer call() throws IOException, InterruptedException {
        try (Deployment deployment = new Deployment(true);
                HubFollower follower = new HubFollower(deployment.pipeline.hubs(), Hubs.OUTPUT, Hubs.DEFAULT_GROUP)) {
            startWorker(deployment);
            Deployment.waitUntil(() -> deployment.pipeline.state().progress().clock() > 0, Duration.ofMillis(100));
            List<Duration> ends = new ArrayList<>();
            for (int run = 0; run < 3 * RUNS; run++) {
                Mono<HubMessage> end = follower.fromNow()
                        .filter(message -> new String(message.body(), UTF_8).contains("session_end"))
                        .next();
                long sent = System.currentTimeMillis();
                deployment
                        .pipeline
                        .hubs()
                        .sendAnywhere(Hubs.INPUT, List.of(("{\"user_id\":" + run + "}").getBytes(UTF_8)))
                        .block();
                ends.add(Duration.ofMillis(requireNonNull(end.block()).arrival() - sent)
                        .minus(TIMEOUT));
                Thread.sleep(97L * run);
            }
            report("From the timeout to session_end on a silent hub", ends);
            report(
                    "From SIGTERM until every partition and shard moves again",
                    handOvers(
                            deployment, worker -> ProcessHandle.of(worker.pid()).ifPresent(ProcessHandle::destroy)));
            report(
                    "From kill -9 until every partition and shard moves again",
                    handOvers(deployment, ChildProcess::kill));
        }
        return 0;
    }

    /** The pipeline's clock passes a moment only once every source and shard has an owner again. */
    private static List<Duration> handOvers(Deployment deployment, Consumer<ChildProcess> stop)
            throws IOException, InterruptedException {
        List<Duration> times = new ArrayList<>();
        for (int run = 0; run < RUNS; run++) {
            ChildProcess leaving = startWorker(deployment);
            Thread.sleep(TO_BALANCE.toMillis());
            long stoppedAt = deployment.hubTime();
            stop.accept(leaving);
            Deployment.waitUntil(
                    () -> deployment.pipeline.state().progress().clock() > stoppedAt, Duration.ofMillis(50));
            times.add(Duration.ofMillis(deployment.hubTime() - stoppedAt));
        }
        return times;
    }

    private static ChildProcess startWorker(Deployment deployment) throws IOException {
        ChildProcess worker = deployment.start("", "worker", "--timeout", Durations.format(TIMEOUT));
        worker.awaitReady(READY, Deployment.PATIENCE);
        return worker;
    }

    private static void report(String what, List<Duration> times) {
        System.out.println(what + ": "
                + times.stream()
                        .sorted()
                        .map(time -> String.format(Locale.ROOT, "%.1f", time.toMillis() / 1000.0))
                        .collect(joining(", "))
                + " s");
    }
}
