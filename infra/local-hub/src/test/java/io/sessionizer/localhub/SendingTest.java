package io.sessionizer.localhub;

import static io.sessionizer.localhub.Clients.assertRefused;
import static io.sessionizer.localhub.Clients.bodies;
import static io.sessionizer.localhub.Clients.events;
import static org.assertj.core.api.Assertions.assertThat;

import com.azure.core.amqp.exception.AmqpErrorCondition;
import com.azure.messaging.eventhubs.EventData;
import com.azure.messaging.eventhubs.EventDataBatch;
import com.azure.messaging.eventhubs.models.CreateBatchOptions;
import com.azure.messaging.eventhubs.models.SendOptions;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SendingTest extends RunningHub {
    @Test
    void anEventKeepsItsPropertiesAndGainsAStamp() {
        Instant before = Instant.ofEpochMilli(System.currentTimeMillis());
        EventData sent = new EventData("héllo").setMessageId("m-1").setContentType("text/plain");
        sent.getProperties().putAll(Map.of("kind", "click", "count", 7L));
        clients.producer.send(List.of(sent), new SendOptions().setPartitionId("1"));

        EventData received = clients.readAll("1").get(0);

        assertThat(received.getBodyAsString()).isEqualTo("héllo");
        assertThat(received.getMessageId()).isEqualTo("m-1");
        assertThat(received.getContentType()).isEqualTo("text/plain");
        assertThat(received.getProperties()).isEqualTo(sent.getProperties());
        assertThat(received.getSequenceNumber()).isZero();
        assertThat(received.getEnqueuedTime()).isBetween(before, Instant.now());
    }

    @Test
    void aForwardedEventGetsANewStamp() {
        clients.send("0", "a", "b");
        clients.producer.send(clients.readAll("0").subList(1, 2), new SendOptions().setPartitionId("1"));

        assertThat(clients.readAll("1"))
                .extracting(EventData::getSequenceNumber)
                .containsExactly(0L);
    }

    @Test
    void batchesWithoutAKeyGoWholeToEachPartitionInTurn() {
        PARTITIONS.forEach(turn -> clients.producer.send(events(turn + "a", turn + "b")));

        for (String partition : PARTITIONS) {
            assertThat(bodies(clients.readAll(partition))).containsExactly(partition + "a", partition + "b");
        }
    }

    @Test
    void aKeyKeepsToOnePartitionAloneOrInABatch() {
        for (int user = 0; user < 20; user++) {
            SendOptions keyed = new SendOptions().setPartitionKey("user-" + user);
            clients.producer.send(events("alone"), keyed);
            clients.producer.send(events("first", "second"), keyed);
        }

        for (String partition : PARTITIONS) {
            assertThat(clients.readAll(partition).stream().collect(Collectors.groupingBy(EventData::getPartitionKey)))
                    .isNotEmpty()
                    .allSatisfy(
                            (key, events) -> assertThat(bodies(events)).containsExactly("alone", "first", "second"));
        }
    }

    @Test
    void aMegabyteIsTheLimit() {
        byte[] large = new byte[1_030_000]; // The SDK keeps 16 KB of the megabyte in reserve.
        new Random(1).nextBytes(large);
        SendOptions first = new SendOptions().setPartitionId("0");
        clients.producer.send(List.of(new EventData(large)), first);

        assertThat(clients.readAll("0").get(0).getBody()).isEqualTo(large);
        assertRefused(
                AmqpErrorCondition.LINK_PAYLOAD_SIZE_EXCEEDED,
                () -> clients.producer.send(List.of(new EventData(new byte[1 << 20])), first));
    }

    @Test
    void aFullBatchOfEmptyEventsArrives() {
        EventDataBatch batch = clients.producer.createBatch(new CreateBatchOptions().setPartitionId("0"));
        long added = Stream.generate(() -> new EventData(""))
                .takeWhile(batch::tryAdd)
                .count();
        clients.producer.send(batch);

        assertThat(clients.readAll("0")).hasSize((int) added);
    }

    @Test
    void creditIsRenewedForALongRunOfSends() {
        IntStream.range(0, 1200).forEach(i -> clients.send("0", "event"));

        assertThat(clients.size("0")).isEqualTo(1200);
    }

    @Test
    void aBusyHubRefusesSendsAndStoresNothing() {
        hub.setBusy(true);
        assertRefused(AmqpErrorCondition.SERVER_BUSY_ERROR, () -> clients.send("0", "refused"));
        hub.setBusy(false);
        clients.send("0", "taken");

        assertThat(bodies(clients.readAll("0"))).containsExactly("taken");
    }

    @Test
    void anUnknownHubOrPartitionIsNotFound() {
        assertRefused(AmqpErrorCondition.NOT_FOUND, () -> clients.send("3", "lost"));
        assertRefused(AmqpErrorCondition.NOT_FOUND, () -> clients.size("3"));
        try (Clients strangers = new Clients(hub.connectionString(), "nowhere")) {
            assertRefused(AmqpErrorCondition.NOT_FOUND, strangers.producer::getEventHubProperties);
            assertRefused(AmqpErrorCondition.NOT_FOUND, () -> strangers.producer.send(events("lost")));
        }
    }
}
