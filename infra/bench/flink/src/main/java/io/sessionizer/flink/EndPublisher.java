package io.sessionizer.flink;

import static java.util.Objects.requireNonNull;

import com.azure.messaging.eventhubs.EventData;
import com.azure.messaging.eventhubs.EventDataBatch;
import com.azure.messaging.eventhubs.EventHubProducerAsyncClient;
import com.azure.messaging.eventhubs.models.CreateBatchOptions;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.util.Preconditions;
import org.jspecify.annotations.Nullable;

/** Publishes each {@code session_end} at least once, in batches that go when they are full or at a checkpoint. */
final class EndPublisher implements SinkWriter<Session>, Row {
    private final EventHubProducerAsyncClient producer;
    private final ByteArrayOutputStream body = new ByteArrayOutputStream();
    private final JsonGenerator json = ClickParser.JSON.createGenerator(body).setRootValueSeparator(null);
    private final List<Lane> lanes;

    EndPublisher(Hub hub) throws IOException {
        producer = hub.client().buildAsyncProducerClient();
        lanes = producer.getPartitionIds().toStream().map(Lane::new).toList();
    }

    @Override
    public void write(Session session, Context context) throws IOException {
        json.writeStartObject();
        json.writeStringField("event", "session_end");
        text("event_id", session.id);
        session.writeRow(this);
        json.writeEndObject();
        json.flush();
        lanes.get(Math.floorMod(Arrays.hashCode(session.id), lanes.size())).add(new EventData(body.toByteArray()));
        body.reset();
    }

    @Override
    public void flush(boolean endOfInput) {
        lanes.forEach(Lane::send);
        lanes.forEach(lane -> lane.inFlight.join());
    }

    @Override
    public void close() {
        producer.close();
    }

    @Override
    public void text(String column, byte @Nullable [] value) throws IOException {
        if (value != null) {
            json.writeFieldName(column);
            json.writeUTF8String(value, 0, value.length);
        }
    }

    @Override
    public void integer(String column, long value) throws IOException {
        json.writeNumberField(column, value);
    }

    @Override
    public void time(String column, long millis) throws IOException {
        json.writeStringField(column, Instant.ofEpochMilli(millis).toString());
    }

    @Override
    public void money(String column, long billionths) throws IOException {
        json.writeNumberField(
                column, BigDecimal.valueOf(billionths, Click.REVENUE_SCALE).stripTrailingZeros());
    }

    @Override
    public void flag(String column, boolean value) throws IOException {
        json.writeBooleanField(column, value);
    }

    /** One partition, with one batch filling while another is on its way. */
    private final class Lane {
        private final CreateBatchOptions options;
        private @Nullable EventDataBatch filling;
        private CompletableFuture<Void> inFlight = CompletableFuture.completedFuture(null);

        Lane(String partition) {
            options = new CreateBatchOptions().setPartitionId(partition);
        }

        void add(EventData message) {
            if (filling == null || !filling.tryAdd(message)) {
                send();
                filling = requireNonNull(producer.createBatch(options).block());
                Preconditions.checkState(filling.tryAdd(message), "A session's end is too large for the hub");
            }
        }

        void send() {
            if (filling != null) {
                inFlight.join();
                inFlight = producer.send(filling).toFuture();
                filling = null;
            }
        }
    }
}
