package io.sessionizer.bench;

import com.google.common.base.Preconditions;
import com.google.common.base.Stopwatch;
import io.sessionizer.localtools.ChildProcess;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "send",
        description = {
            "sessionizer: 'send' of a file into a running 'dev', until /v1/status says that the window has counted"
                    + " every event. Its CPU time includes dev's hub and Redis.",
            "flink-rocksdb: a job that reads the file, keeps its sessions and discards them.",
            "Our sessions are still open then, so only their number and their events' are checked."
        })
final class SendRace implements Callable<Integer> {
    private static final Pattern RUNNING = Pattern.compile("is running at (\\S+),");

    /** The shards commit these counts with the sessions' state, so the API can show whatever they include. */
    private static final Pattern OUR_COUNTS = Pattern.compile("([\\d,]+) events counted, [^\"]*; ([\\d,]+) not final");

    private static final Pattern FLINK_COUNTS = Pattern.compile("(\\d+) events in (\\d+) sessions");

    private record Counts(long events, long sessions) {
        static Counts in(String text, Pattern pattern) {
            Matcher found = pattern.matcher(text);
            return found.find() ? new Counts(number(found.group(1)), number(found.group(2))) : new Counts(0, 0);
        }

        private static long number(String digits) {
            return Long.parseLong(digits.replace(",", ""));
        }

        String check(Workload workload) {
            Counts expected = new Counts(workload.events(), workload.sessions());
            Preconditions.checkState(equals(expected), "found %s, but expected %s", this, expected);
            return toString();
        }
    }

    @Mixin
    private final ClickOptions clicks = new ClickOptions(5_000_000, 0);

    @Mixin
    private final Race race = new Race();

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    @Override
    public Integer call() throws IOException, InterruptedException {
        Workload workload = clicks.workload();
        race.run(
                workload.events(),
                new Contender(Contender.SESSIONIZER, () -> sessionizer(workload)),
                new Contender("flink-rocksdb", () -> flink(workload)));
        return 0;
    }

    private Contender.Result sessionizer(Workload workload) throws IOException, InterruptedException {
        try (Scratch scratch = new Scratch()) {
            ChildProcess dev = scratch.start(Commands.sessionizer(race.ourOptions(), "dev", "--port", "0"));
            String api = dev.awaitReady(RUNNING, Deployment.PATIENCE).group(1);
            Duration cpuBefore = Measured.cpuOf(dev.pid());
            Stopwatch clock = Stopwatch.createStarted();
            Scratch.Finished send = scratch.run(Commands.sessionizer(
                    race.ourOptions(), "send", workload.file().toString()));
            Deployment.waitUntil(() -> counts(api).events() >= workload.events(), Duration.ofMillis(200));
            Measured measured = new Measured(
                    clock.elapsed(),
                    Measured.cpuOf(dev.pid())
                            .minus(cpuBefore)
                            .plus(send.measured().cpu()));
            return new Contender.Result(measured, counts(api).check(workload));
        }
    }

    private Counts counts(String api) {
        HttpRequest request =
                HttpRequest.newBuilder(URI.create(api + "/v1/status")).build();
        return Counts.in(
                http.sendAsync(request, HttpResponse.BodyHandlers.ofString())
                        .join()
                        .body(),
                OUR_COUNTS);
    }

    private Contender.Result flink(Workload workload) throws IOException {
        try (Scratch scratch = new Scratch()) {
            Scratch.Finished job = scratch.run(Commands.flink(
                    race.peerOptions(),
                    "FileJob",
                    scratch.folder.toString(),
                    workload.file().toString()));
            return new Contender.Result(
                    job.measured(), Counts.in(job.output(), FLINK_COUNTS).check(workload));
        }
    }
}
