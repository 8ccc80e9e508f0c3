package io.sessionizer.service.route;

import io.sessionizer.service.event.Event;
import io.sessionizer.service.event.EventReader;
import io.sessionizer.service.event.MessageSplitter;
import io.sessionizer.service.event.Slice;
import io.sessionizer.service.hub.HubMessage;
import io.sessionizer.service.pack.PackedEvent;
import io.sessionizer.service.pack.Sharding;
import io.sessionizer.service.plan.ExpressionFailures;
import io.sessionizer.service.plan.Plan;
import io.sessionizer.service.plan.WindowPlan;
import io.sessionizer.windows.Key;
import io.sessionizer.windows.Origin;
import java.util.ArrayList;
import java.util.List;

/** Finds the events in input messages, and the shards that each must reach. Not for use by two threads at once. */
final class Addresser implements MessageSplitter.Sink {
    record Addressed(int shard, PackedEvent event) {}

    private final Plan plan;
    private final Sharding sharding;
    private final int source;
    private final List<Addressed> addressed = new ArrayList<>();
    private long sequence;
    private long arrival;
    private int index;

    private Addresser(Plan plan, Sharding sharding, int source) {
        this.plan = plan;
        this.sharding = sharding;
        this.source = source;
    }

    static List<Addressed> address(Plan plan, Sharding sharding, int source, List<HubMessage> messages) {
        Addresser addresser = new Addresser(plan, sharding, source);
        for (HubMessage message : messages) {
            addresser.sequence = message.sequence();
            addresser.arrival = message.arrival();
            addresser.index = 0;
            MessageSplitter.split(Slice.of(message.body()), addresser);
        }
        return addresser.addressed;
    }

    @Override
    public boolean take(Slice candidate) {
        Origin origin = new Origin(source, sequence, index);
        if (!(plan.keyReader().read(candidate, arrival, origin) instanceof Event event)
                || plan.isBatch(event, candidate)) {
            return false;
        }
        int first = addressed.size();
        for (WindowPlan window : plan.windows()) {
            Key key = window.key().of(event, ExpressionFailures.IGNORED);
            if (key != null) {
                addOnce(
                        first,
                        sharding.shardOf(key),
                        new PackedEvent(origin, arrival, addressed.size() == first, candidate));
            }
        }
        boolean taken = addressed.size() > first;
        index += taken ? 1 : 0;
        return taken;
    }

    /** The shard reads the bytes again and records why they are no use, so rejections are exactly-once like the rest. */
    @Override
    public void reject(Slice unusable) {
        Slice payload = unusable.cutTo(EventReader.MAX_EVENT_BYTES + 1);
        addressed.add(new Addressed(
                source % sharding.shards(),
                new PackedEvent(new Origin(source, sequence, index++), arrival, true, payload)));
    }

    private void addOnce(int first, int shard, PackedEvent event) {
        for (int i = first; i < addressed.size(); i++) {
            if (addressed.get(i).shard() == shard) {
                return;
            }
        }
        addressed.add(new Addressed(shard, event));
    }
}
