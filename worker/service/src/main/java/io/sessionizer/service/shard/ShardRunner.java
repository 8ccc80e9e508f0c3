package io.sessionizer.service.shard;

import io.sessionizer.service.hub.HubMessage;
import io.sessionizer.service.hub.HubReader;
import io.sessionizer.service.pack.Pack;
import io.sessionizer.service.state.RedisShard;
import io.sessionizer.service.state.StaleStateException;
import io.sessionizer.service.support.Loop;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** A shard while this worker owns it. Packs queue up while a step runs, so steps grow with the backlog. */
final class ShardRunner implements HubReader.Partition {

    private static final int MAX_QUEUED_PACKS = 64;
    private static final long POLL_MILLIS = 100;

    private final RedisShard redis;
    private final ShardStep step;
    private final Consumer<MissingPacksException> onMissingPacks;
    private final Runnable onClose;
    private final BlockingQueue<HubMessage> arrived = new ArrayBlockingQueue<>(MAX_QUEUED_PACKS);
    private final Deque<Pack> packs = new ArrayDeque<>();
    private final Loop loop;
    private boolean busy;
    private volatile boolean closed;

    ShardRunner(RedisShard redis, ShardStep step, Consumer<MissingPacksException> onMissingPacks, Runnable onClose) {
        this.redis = redis;
        this.step = step;
        this.onMissingPacks = onMissingPacks;
        this.onClose = onClose;
        this.loop = Loop.start("shard " + redis.shard(), this::work);
    }

    @Override
    public void accept(List<HubMessage> messages) throws InterruptedException {
        for (HubMessage message : messages) {
            boolean queued = false;
            while (!queued && !closed) {
                queued = arrived.offer(message, POLL_MILLIS, TimeUnit.MILLISECONDS);
            }
        }
    }

    private void work() throws InterruptedException {
        if (!busy) {
            packs.add(new Pack(arrived.take()));
            busy = true;
        }
        while (packs.size() < MAX_QUEUED_PACKS && !arrived.isEmpty()) {
            packs.add(new Pack(arrived.element()));
            arrived.remove();
        }
        // Rows cannot land before their position is complete, so leftover timers never wait for room.
        while (redis.stagedBytes() > RedisShard.MAX_STAGED_BYTES
                && redis.base().progress().unfinishedPages() == 0) {
            Thread.sleep(POLL_MILLIS);
        }
        try {
            busy = step.run(packs);
        } catch (StaleStateException e) {
            Thread.sleep(POLL_MILLIS); // Usually a hand-over, in which the other owner should win.
        } catch (MissingPacksException e) {
            onMissingPacks.accept(e);
            throw e;
        }
    }

    @Override
    public void close() {
        closed = true;
        loop.close();
        onClose.run();
    }
}
