package io.sessionizer.service.hub;

import com.azure.messaging.eventhubs.models.Checkpoint;
import java.time.Duration;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A hub as one consumer group reads it.
 *
 * @param batchWait how long a partial batch is held; null for batches of one
 * @param prefetch messages held in memory for each partition
 */
public record Subscription(
        String hub, String group, int batchSize, @Nullable Duration batchWait, int prefetch) {
    /** In lower case, as the SDK and KEDA look it up. */
    Checkpoint checkpoint(String namespace, int partition, Position position) {
        return new Checkpoint()
                .setFullyQualifiedNamespace(namespace.toLowerCase(Locale.ROOT))
                .setEventHubName(hub.toLowerCase(Locale.ROOT))
                .setConsumerGroup(group.toLowerCase(Locale.ROOT))
                .setPartitionId(Integer.toString(partition))
                .setSequenceNumber(position.sequence())
                .setOffsetString(position.offset());
    }
}
