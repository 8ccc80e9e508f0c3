package io.sessionizer.localhub;

import static org.assertj.core.api.Assertions.assertThat;

import com.azure.messaging.eventhubs.EventData;
import com.azure.messaging.eventhubs.models.EventPosition;
import com.azure.messaging.eventhubs.models.SendOptions;
import io.sessionizer.localtools.ChildProcess;
import io.sessionizer.testparts.NpmPackage;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A second client, with its own AMQP stack, keeps the hub from fitting only the Java SDK's habits. */
class JavaScriptClientTest extends RunningHub {
    /** More than the client's session window of 2,048 frames. */
    private static final int EVENTS = 3000;

    @Test
    @Timeout(720) // The first run installs the client.
    void eventsPassBothWaysBetweenJavaAndJavaScript(@TempDir Path scratch) throws Exception {
        List<EventData> sent =
                IntStream.range(0, EVENTS).mapToObj(JavaScriptClientTest::event).toList();
        clients.producer.send(sent, new SendOptions().setPartitionId("0"));
        Path script = Path.of(getClass().getResource("/round-trip.cjs").toURI());
        ProcessBuilder node = new ProcessBuilder("node", script.toString(), hub.connectionString(), HUB, "" + EVENTS);
        Path modules = NpmPackage.install("@azure/event-hubs", "6.0.4").resolve("node_modules");
        node.environment().put("NODE_PATH", modules.toString());

        List<String> printed = ChildProcess.run(node, scratch.resolve("node.log"), Clients.PATIENCE)
                .lines()
                .toList();

        assertThat(printed).contains("partitions 0,1,2", "last 2999", "refused MessagingEntityNotFoundError");
        assertThat(printed.stream().filter(line -> line.startsWith("event")))
                .containsExactlyElementsOf(clients.read("0", EventPosition.earliest(), EVENTS).stream()
                        .map(e -> "event %d %s %s java %d"
                                .formatted(
                                        e.getSequenceNumber(),
                                        e.getOffsetString(),
                                        e.getMessageId(),
                                        e.getBody().length))
                        .toList());
        List<EventData> fromNode = clients.readAll("1");
        assertThat(Clients.bodies(fromNode)).startsWith("{\"page\":\"/é\"}", "x".repeat(300_000));
        assertThat(fromNode.get(0).getMessageId()).isEqualTo("js-1");
        assertThat(fromNode.get(0).getProperties()).containsEntry("from", "node");
        clients.producer.send(Clients.events("keyed too"), new SendOptions().setPartitionKey("ada"));
        assertThat(PARTITIONS)
                .anySatisfy(partition -> assertThat(clients.readAll(partition))
                        .filteredOn(e -> "ada".equals(e.getPartitionKey()))
                        .extracting(EventData::getBodyAsString)
                        .containsExactly("keyed", "keyed too"));
    }

    private static EventData event(int number) {
        String text = "x".repeat(number == 7 ? 200_000 : number % 50);
        EventData event = new EventData("{\"text\":\"" + text + "\"}").setMessageId("java-" + number);
        event.getProperties().put("from", "java");
        return event;
    }
}
