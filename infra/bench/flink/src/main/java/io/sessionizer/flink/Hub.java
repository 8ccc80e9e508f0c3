package io.sessionizer.flink;

import com.azure.messaging.eventhubs.EventHubClientBuilder;
import java.io.Serializable;

/** Where an event hub is. */
record Hub(String connectionString, String name) implements Serializable {
    EventHubClientBuilder client() {
        return new EventHubClientBuilder()
                .connectionString(connectionString, name)
                .consumerGroup(EventHubClientBuilder.DEFAULT_CONSUMER_GROUP_NAME);
    }
}
