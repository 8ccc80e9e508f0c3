package io.sessionizer.localhub;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.apache.qpid.proton.amqp.transport.AmqpError;
import org.apache.qpid.proton.amqp.transport.LinkError;
import org.jspecify.annotations.Nullable;

/** The readers of one partition in one consumer group: a few plain ones, or one owner. */
final class Readers {
    private static final int MAX_PLAIN_READERS = 5;

    private final List<Consumer<Refusal>> present = new ArrayList<>();
    private @Nullable Long ownerLevel;
    private final AtomicInteger stalls = new AtomicInteger();

    /**
     * Admits a reader or refuses it.
     *
     * @param reader is told if it is evicted
     * @param level null for a plain reader
     */
    void join(Consumer<Refusal> reader, @Nullable Long level) {
        if (ownerLevel != null && (level == null || level < ownerLevel)) {
            throw new Refusal(
                    LinkError.STOLEN,
                    "A receiver with owner level %d holds this partition; connect with that level or a higher one."
                            .formatted(ownerLevel));
        }
        if (level != null) {
            Refusal stolen = new Refusal(
                    LinkError.STOLEN, "A new receiver with owner level %d took this partition.".formatted(level));
            List.copyOf(present).forEach(evicted -> evicted.accept(stolen));
        } else if (present.size() >= MAX_PLAIN_READERS) {
            throw new Refusal(
                    AmqpError.RESOURCE_LIMIT_EXCEEDED,
                    "A partition allows %d receivers per consumer group.".formatted(MAX_PLAIN_READERS));
        }
        present.add(reader);
        ownerLevel = level;
    }

    /** Any thread may call it. */
    void stall() {
        stalls.incrementAndGet();
    }

    int stalls() {
        return stalls.get();
    }

    void leave(Consumer<Refusal> reader) {
        if (present.remove(reader)) {
            ownerLevel = null;
        }
    }
}
