package io.sessionizer.localhub;

import com.azure.messaging.eventhubs.CheckpointStore;
import com.azure.messaging.eventhubs.EventProcessorClient;
import com.azure.messaging.eventhubs.EventProcessorClientBuilder;
import com.azure.messaging.eventhubs.models.EventPosition;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** A running event processor that checkpoints every batch. */
final class Processor implements AutoCloseable {
    private final BlockingQueue<String> seen = new LinkedBlockingQueue<>();
    private final EventProcessorClient client;

    Processor(String connectionString, String hub, CheckpointStore store) {
        client = new EventProcessorClientBuilder()
                .connectionString(connectionString, hub)
                .consumerGroup("audit")
                .checkpointStore(store)
                .initialPartitionEventPosition(partition -> EventPosition.earliest())
                .loadBalancingUpdateInterval(Duration.ofMillis(200))
                .partitionOwnershipExpirationInterval(Duration.ofSeconds(2))
                .processEventBatch(
                        batch -> {
                            batch.updateCheckpoint();
                            seen.addAll(Clients.bodies(batch.getEvents()));
                        },
                        100,
                        Duration.ofMillis(50))
                .processError(error -> {})
                .buildEventProcessorClient();
        client.start();
    }

    /** Waits for the bodies of the next events. */
    List<String> take(int count) throws InterruptedException {
        List<String> taken = new ArrayList<>();
        while (taken.size() < count) {
            taken.add(seen.take());
        }
        return taken;
    }

    @Override
    public void close() {
        client.stop();
    }
}
