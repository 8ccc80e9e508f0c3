package io.sessionizer.launcher.dev;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sessionizer.service.event.Slice;
import io.sessionizer.service.hub.Hubs;
import io.sessionizer.service.ingest.EventSender;
import io.sessionizer.service.support.Loop;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;

/** A few shoppers a second, each clicking for a moment and leaving. */
final class DemoTraffic implements AutoCloseable {
    private static final List<String> CHANNELS = List.of("web", "web", "mobile");
    private static final List<String> PAGES = List.of("/", "/shoes", "/jackets", "/sale", "/cart");
    private static final ObjectMapper JSON = new ObjectMapper();

    private record Visitor(String idField, String id, String channel) {}

    private final Random random = new Random();
    private final List<Visitor> browsing = new ArrayList<>();
    private final EventSender sender;
    private final Loop loop;

    DemoTraffic(Hubs hubs, String hub) {
        sender = new EventSender(hubs, hub);
        loop = Loop.every(Duration.ofMillis(500), "demo", this::tick);
    }

    private void tick() {
        if (browsing.isEmpty() || random.nextInt(3) == 0) {
            String number = "%06d".formatted(random.nextInt(5_000));
            browsing.add(
                    random.nextBoolean()
                            ? new Visitor("user_id", "cust_" + number, pick(CHANNELS))
                            : new Visitor("anonymous_id", "anon_" + number, pick(CHANNELS)));
        }
        for (Visitor visitor : browsing) {
            ObjectNode event = JSON.createObjectNode()
                    .put("message_id", UUID.randomUUID().toString())
                    .put("event", "page_view")
                    .put(visitor.idField(), visitor.id())
                    .put("channel", visitor.channel())
                    .put("timestamp", Instant.now().toString());
            event.putObject("properties").put("url", pick(PAGES));
            sender.add(Slice.of(event.toString()));
        }
        browsing.removeIf(visitor -> random.nextInt(4) == 0);
        sender.finish();
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    @Override
    public void close() {
        loop.close();
    }
}
