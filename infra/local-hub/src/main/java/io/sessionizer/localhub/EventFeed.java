package io.sessionizer.localhub;

import io.sessionizer.localhub.log.Cursor;
import io.sessionizer.localhub.log.PartitionLog;
import io.sessionizer.localhub.log.Stamp;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Date;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.qpid.proton.amqp.Symbol;
import org.apache.qpid.proton.amqp.messaging.DeliveryAnnotations;
import org.apache.qpid.proton.message.Message;
import org.jspecify.annotations.Nullable;

/** Gives a consumer the events of one partition. */
final class EventFeed implements Feed {
    private final PartitionLog partition;
    private final Readers readers;
    private final Consumer<Refusal> eviction;
    private final boolean tracksLastEvent;
    private final Cursor cursor;
    private final int stallsBefore;
    private ByteBuffer message = ByteBuffer.allocate(0);
    private byte[] lastEventSection = {};
    private @Nullable Stamp describedLastEvent;

    EventFeed(PartitionLog partition, Readers readers, ReadRequest request, Consumer<Refusal> eviction) {
        this.partition = partition;
        this.readers = readers;
        this.eviction = eviction;
        this.stallsBefore = readers.stalls();
        this.tracksLastEvent = request.tracksLastEvent();
        readers.join(eviction, request.ownerLevel());
        try {
            this.cursor = partition.read(request.start());
        } catch (IOException e) {
            readers.leave(eviction);
            throw Refusal.storageFailed(e);
        }
    }

    @Override
    public @Nullable ByteBuffer poll() {
        try {
            if (readers.stalls() > stallsBefore || !cursor.next()) {
                return null;
            }
        } catch (IOException e) {
            throw Refusal.storageFailed(e);
        }
        if (tracksLastEvent && !partition.last().equals(describedLastEvent)) {
            describedLastEvent = partition.last();
            lastEventSection = describe(describedLastEvent);
        }
        int needed = lastEventSection.length + cursor.event().remaining() + StoredEvent.MAX_ADDED_BYTES;
        if (message.capacity() < needed) {
            message = ByteBuffer.allocate(needed + needed / 2);
        }
        StoredEvent.deliver(cursor.event(), cursor.stamp(), message.clear().put(lastEventSection));
        return message.flip();
    }

    @Override
    public void close() {
        readers.leave(eviction);
        Closing.orLog(cursor);
    }

    private static byte[] describe(Stamp last) {
        Map<Symbol, Object> annotations = new HashMap<>();
        Management.lastEvent(last).forEach((name, value) -> annotations.put(Symbol.valueOf(name), value));
        annotations.put(Symbol.valueOf("runtime_info_retrieval_time_utc"), Date.from(Instant.now()));
        Message section = Message.Factory.create();
        section.setDeliveryAnnotations(new DeliveryAnnotations(annotations));
        return Codec.encodeMessage(section);
    }
}
