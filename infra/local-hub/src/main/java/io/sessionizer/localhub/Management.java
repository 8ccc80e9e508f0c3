package io.sessionizer.localhub;

import io.sessionizer.localhub.log.PartitionLog;
import io.sessionizer.localhub.log.Stamp;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Date;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import org.apache.qpid.proton.amqp.messaging.AmqpValue;
import org.apache.qpid.proton.amqp.messaging.ApplicationProperties;
import org.apache.qpid.proton.amqp.transport.AmqpError;
import org.apache.qpid.proton.message.Message;
import org.jspecify.annotations.Nullable;

/** Answers one connection's requests to {@code $cbs}  and {@code $management}. */
final class Management implements Sink {
    private static final int MAX_WAITING_REPLIES = 10_000;
    private static final int OK = 200;
    private static final int ACCEPTED = 202;
    private static final int UNAUTHORIZED = 401;
    private static final int NOT_FOUND = 404;

    private final Namespace namespace;
    private final Map<String, Queue<ByteBuffer>> repliesByAddress = new HashMap<>();

    Management(Namespace namespace) {
        this.namespace = namespace;
    }

    static Map<String, Object> lastEvent(Stamp last) {
        return Map.of(
                "last_enqueued_sequence_number", last.sequence(),
                "last_enqueued_offset", Long.toString(last.offset()),
                "last_enqueued_time_utc", Date.from(Instant.ofEpochMilli(last.enqueuedMillis())));
    }

    /** The replies to requests that name this address as their reply-to. */
    Feed replies(String address) {
        Queue<ByteBuffer> replies = new ArrayDeque<>();
        repliesByAddress.put(address, replies);
        return new Feed() {
            @Override
            public @Nullable ByteBuffer poll() {
                return replies.poll();
            }

            @Override
            public void close() {
                repliesByAddress.remove(address, replies);
            }
        };
    }

    @Override
    public void accept(int messageFormat, ByteBuffer bytes) {
        Message request = Codec.decodeMessage(bytes);
        Queue<ByteBuffer> replies = repliesByAddress.get(request.getReplyTo());
        if (replies == null || request.getApplicationProperties() == null) {
            throw Refusal.badArgument("A request needs application properties and a link to reply on.");
        }
        if (replies.size() >= MAX_WAITING_REPLIES) {
            throw Refusal.serverBusy();
        }
        Message reply = answer(
                request.getApplicationProperties().getValue(),
                request.getBody() instanceof AmqpValue body ? String.valueOf(body.getValue()) : "");
        reply.setCorrelationId(request.getMessageId());
        replies.add(ByteBuffer.wrap(Codec.encodeMessage(reply)));
    }

    private Message answer(Map<String, Object> request, String body) {
        if ("put-token".equals(request.get("operation"))) {
            return namespace.admits(body)
                    ? reply(ACCEPTED, "Accepted", Map.of())
                    : reply(UNAUTHORIZED, "The token is not valid.", Map.of());
        }
        if (!"READ".equals(request.get("operation"))) {
            throw new Refusal(AmqpError.NOT_IMPLEMENTED, "The local hub has no operation " + request.get("operation"));
        }
        try {
            Hub hub = namespace.hub(String.valueOf(request.get("name")));
            return "com.microsoft:partition".equals(request.get("type"))
                    ? reply(OK, "OK", partitionProperties(hub, String.valueOf(request.get("partition"))))
                    : reply(OK, "OK", hubProperties(hub));
        } catch (Refusal notFound) {
            return reply(NOT_FOUND, notFound.toError().getDescription(), Map.of());
        }
    }

    private static Map<String, Object> hubProperties(Hub hub) {
        String[] ids = hub.partitionIds().toArray(String[]::new);
        return Map.of(
                "name",
                hub.name(),
                "created_at",
                Date.from(hub.createdAt()),
                "partition_count",
                ids.length,
                "partition_ids",
                ids);
    }

    private static Map<String, Object> partitionProperties(Hub hub, String id) {
        PartitionLog partition = hub.partition(id);
        long first = partition.firstSequence();
        Map<String, Object> properties = new HashMap<>(lastEvent(partition.last()));
        properties.put("name", hub.name());
        properties.put("partition", id);
        properties.put("begin_sequence_number", first);
        properties.put("is_partition_empty", first > partition.last().sequence());
        return properties;
    }

    private static Message reply(int status, String description, Map<String, Object> body) {
        Message reply = Message.Factory.create();
        reply.setApplicationProperties(
                new ApplicationProperties(Map.of("status-code", status, "status-description", description)));
        reply.setBody(new AmqpValue(body));
        return reply;
    }
}
