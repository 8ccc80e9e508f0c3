package io.sessionizer.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import io.sessionizer.localtools.ChildProcess;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;

class OperationsIT extends WithServices {
    private final HttpClient http = HttpClient.newHttpClient();

    private HttpResponse<String> get(int port, String path) throws IOException, InterruptedException {
        return http.send(
                HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
    }

    @Test
    void aWorkerExportsEveryMetricOfTheManualAndItsTracesAndLogs() throws Exception {
        Map<String, String> received = new ConcurrentHashMap<>();
        HttpServer collector = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        collector.createContext("/", exchange -> {
            received.merge(
                    exchange.getRequestURI().getPath(),
                    new String(exchange.getRequestBody().readAllBytes(), UTF_8),
                    String::concat);
            exchange.sendResponseHeaders(200, -1);
            exchange.close();
        });
        collector.start();
        try {
            int port = Cli.freePort();
            cli.variables.putAll(Map.of(
                    "OTEL_EXPORTER_OTLP_ENDPOINT",
                    "http://127.0.0.1:" + collector.getAddress().getPort(),
                    "OTEL_EXPORTER_OTLP_PROTOCOL",
                    "http/protobuf",
                    "OTEL_METRIC_EXPORT_INTERVAL",
                    "2000",
                    "SESSIONIZER_LOG_FORMAT",
                    "json"));
            Files.writeString(cli.folder.resolve("c.yaml"), "windows: {sessions: {where: amount > 0}}");
            ChildProcess worker = cli.start("worker", "--port", Integer.toString(port), "--config", "c.yaml");
            assertThat(List.of(
                            get(port, "/healthz").statusCode(),
                            get(port, "/readyz").statusCode()))
                    .containsOnly(200);
            cli.pipe(
                    "{\"user_id\":1,\"amount\":1,\"message_id\":1}\n".repeat(2)
                            + "{\"user_id\":1,\"amount\":\"x\"}\nbad\n",
                    "send",
                    "-");

            List<String> documented = Pattern.compile("sessionizer_[a-z_]+")
                    .matcher(Files.readString(Cli.ROOT.resolve("docs/operating.md"))
                            + Files.readString(Cli.ROOT.resolve("docs/runbook.md")))
                    .results()
                    .map(name -> "\n" + name.group())
                    .distinct()
                    .toList();
            assertThat(documented).hasSizeGreaterThan(10);
            await().atMost(Cli.PATIENCE)
                    .pollInterval(Duration.ofSeconds(1))
                    .untilAsserted(() -> assertThat(get(port, "/metrics").body())
                            .contains(documented)
                            .containsPattern("sessionizer_events_duplicate_total\\{.*window=\"sessions\"} 1")
                            .containsPattern("sessionizer_healthy\\S* 1"));
            await().atMost(Cli.PATIENCE).untilAsserted(() -> {
                assertThat(received.get("/v1/metrics")).contains("sessionizer.clock.lag");
                assertThat(received.get("/v1/traces")).contains("route", "sessionizer.shard", "land");
                assertThat(received.get("/v1/logs")).contains("windows.sessions.where failed");
            });
            assertThat(worker.output().lines().map(Cli::parse))
                    .extracting("formattedMessage")
                    .contains("The worker is running");
            assertThat(cli.run("status").out())
                    .startsWith("The pipeline is keeping up.")
                    .contains("1 events counted, 1 duplicates, 1 filtered out, 1 rejected");
        } finally {
            collector.stop(0);
        }
    }

    @Test
    void statusSaysWhenNoWorkerRuns() throws Exception {
        Cli.Ran ran = cli.run("status");
        assertThat(ran.status()).isOne();
        assertThat(ran.out()).startsWith("No worker is sending anything");
    }

    @Test
    void checkNamesEverythingThatIsMissingAtOnce() throws Exception {
        assertThat(cli.run("check").status()).isZero();
        try (Jedis redis = new Jedis(URI.create(services.redis.url()))) {
            redis.configSet("maxmemory-policy", "allkeys-lfu");
        }
        Files.writeString(cli.folder.resolve("c.yaml"), "rejected: {hub: late}");
        Cli.Ran ran = cli.run("check", "--config", "c.yaml");
        assertThat(ran.status()).isOne();
        assertThat(ran.err().lines().filter(line -> line.startsWith("MISSING")))
                .satisfiesExactly(
                        line -> assertThat(line).contains("'late'"),
                        line -> assertThat(line).contains("noeviction"));
    }
}
