package io.sessionizer.localhub;

import static io.sessionizer.localhub.Clients.bodies;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.azure.core.amqp.AmqpRetryOptions;
import com.azure.messaging.eventhubs.models.EventPosition;
import com.azure.messaging.eventhubs.models.PartitionEvent;
import com.azure.messaging.eventhubs.models.SendOptions;
import io.sessionizer.localtools.ChildProcess;
import java.io.IOException;
import java.net.BindException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LifecycleTest extends RunningHub {
    @TempDir
    Path scratch;

    @Test
    void aRestartOnTheSamePortKeepsHubsAndEventsAndClientsCarryOn() throws Exception {
        AmqpRetryOptions retries = new AmqpRetryOptions().setDelay(Duration.ofMillis(100));
        try (var producer = clients.builder().retryOptions(retries).buildProducerClient();
                var processor = new Processor(hub.connectionString(), HUB, new MemoryCheckpointStore())) {
            SendOptions first = new SendOptions().setPartitionId("0");
            producer.send(Clients.events("before"), first);
            assertThat(processor.take(1)).containsExactly("before");

            hub.close();
            hub = LocalHub.start(directory, hub.port());
            producer.send(Clients.events("after"), first);

            assertThat(processor.take(1)).containsExactly("after");
            assertThat(bodies(clients.readAll("0"))).containsExactly("before", "after");
        }
    }

    @Test
    void acknowledgedSendsSurviveAKillInTheMiddleOfSending() throws Exception {
        Path data = scratch.resolve("data");
        CountDownLatch underWay = new CountDownLatch(50);
        int acknowledged;
        try (ChildProcess child = startProcess(data)) {
            String connectionString = child.awaitReady(Pattern.compile("(Endpoint=.*)\n"), Clients.PATIENCE)
                    .group(1);
            try (Clients sender = new Clients(connectionString, "orders")) {
                var sending = CompletableFuture.supplyAsync(() -> sendUntilRefused(sender, underWay));
                underWay.await();
                child.kill();
                acknowledged = sending.join();
            }
        }

        try (LocalHub reopened = LocalHub.start(data, 0);
                Clients reader = new Clients(reopened.connectionString(), "orders")) {
            List<String> stored = bodies(reader.readAll("1"));
            assertThat(stored.size()).isIn(2 * acknowledged, 2 * acknowledged + 2);
            assertThat(stored)
                    .isEqualTo(IntStream.range(0, stored.size())
                            .mapToObj(Integer::toString)
                            .toList());
        }
    }

    @Test
    void aDirectoryServesOneHubAtATime() throws IOException {
        assertThatThrownBy(() -> LocalHub.start(directory, 0)).hasMessageContaining("already using " + directory);

        try (ChildProcess child = startProcess(directory)) {
            assertThat(child.awaitExit(Clients.PATIENCE)).isEqualTo(1);
            assertThat(child.output()).contains("already using " + directory);
        }
    }

    @Test
    void aTakenPortIsNamedAndLeavesTheDirectoryFree() throws IOException {
        assertThatThrownBy(() -> LocalHub.start(scratch, hub.port()))
                .isInstanceOf(BindException.class)
                .hasMessageContaining("port " + hub.port());

        LocalHub.start(scratch, 0).close();
    }

    @Test
    void aRunningHubGrowsAndNeverShrinks() {
        hub.createHub("CLICKS", HubSpec.of(4).withConsumerGroups("late"));
        hub.createHub(HUB, HubSpec.of(1));
        clients.send("3", "a");

        for (String group : List.of("audit", "late")) {
            PartitionEvent event = clients.consumer(group)
                    .receiveFromPartition("3", EventPosition.earliest())
                    .blockFirst(Clients.PATIENCE);
            assertThat(event.getData().getBodyAsString()).isEqualTo("a");
        }
    }

    @Test
    void badNamesAndSizesAreRefused() {
        assertThatThrownBy(() -> hub.createHub("../up", HubSpec.of(1)))
                .hasMessageContaining("'../up' is not a hub name");
        assertThatThrownBy(() -> HubSpec.of(1).withConsumerGroups("a,b")).hasMessageContaining("'a,b'");
        assertThatThrownBy(() -> HubSpec.of(0)).hasMessageContaining("partitions, not 0");
        assertThatThrownBy(() -> HubSpec.of(1).withRetention(Duration.ZERO)).hasMessageContaining("retention");
    }

    @Test
    void aHubFromANewerReleaseIsRefusedByName() throws IOException {
        hub.close();
        Path file = directory.resolve(HUB).resolve("hub.properties");
        Files.writeString(file, Files.readString(file).replace("format=1", "format=2"));

        assertThatThrownBy(() -> LocalHub.start(directory, 0)).hasMessageContaining(file + " has format 2");
    }

    private static int sendUntilRefused(Clients sender, CountDownLatch progress) {
        for (int sends = 0; ; sends++) {
            try {
                sender.send("1", Integer.toString(2 * sends), Integer.toString(2 * sends + 1));
            } catch (RuntimeException refused) {
                return sends;
            }
            progress.countDown();
        }
    }

    private ChildProcess startProcess(Path data) throws IOException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        ProcessBuilder command =
                new ProcessBuilder(java, LocalHubMain.class.getName(), data.toString(), "0", "orders:2:audit,billing");
        command.environment().put("CLASSPATH", System.getProperty("java.class.path"));
        return ChildProcess.start(command, scratch.resolve("hub.log"));
    }
}
