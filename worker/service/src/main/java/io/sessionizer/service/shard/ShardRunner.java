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
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** A shard while this worker owns it. Packs queue up while a step runs, so steps grow with the backlog. */
final class ShardRunner implements HubReader.Partition {

    private static final int MAX_QUEUED_BYTES = 3 << 20;
    /** What an empty pack counts for. */
    private static final int LEAST_BYTES = 4_096;

    private static final long POLL_MILLIS = 100;
    private static final long LONGEST_BACK_OFF_MILLIS = 10_000;

    private final RedisShard redis;
    private final ShardStep step;
    private final Turns turns;
    private final Consumer<MissingPacksException> onMissingPacks;
    private final Runnable onClose;
    private final BlockingQueue<HubMessage> arrived = new LinkedBlockingQueue<>();
    private final Semaphore room = new Semaphore(MAX_QUEUED_BYTES);
    private final Deque<HubMessage> taken = new ArrayDeque<>();
    private final Deque<Pack> packs = new ArrayDeque<>();
    private final Loop loop;
    private boolean busy;
    private int timesFenced;
    private volatile boolean closed;

    ShardRunner(
            RedisShard redis,
            ShardStep step,
            Turns turns,
            Consumer<MissingPacksException> onMissingPacks,
            Runnable onClose) {
        this.redis = redis;
        this.step = step;
        this.turns = turns;
        this.onMissingPacks = onMissingPacks;
        this.onClose = onClose;
        this.loop = Loop.start("shard " + redis.shard(), this::work);
    }

    @Override
    public void accept(List<HubMessage> messages) throws InterruptedException {
        for (HubMessage message : messages) {
            while (!room.tryAcquire(weightOf(message), POLL_MILLIS, TimeUnit.MILLISECONDS)) {
                if (closed) {
                    return;
                }
            }
            arrived.add(message);
        }
    }

    private static int weightOf(HubMessage message) {
        return message.body().length + LEAST_BYTES;
    }

    private void work() throws InterruptedException {
        if (!busy) {
            taken.add(arrived.take());
            busy = true;
        }
        awaitRoomForRows();
        try {
            if (step.isCatchingUp()) {
                turns.inTurn(this::stepOnce);
            } else {
                stepOnce();
            }
            timesFenced = 0;
        } catch (StaleStateException e) {
            // Usually a hand-over. Two owners that both came straight back could fence each other for ever.
            Thread.sleep(ThreadLocalRandom.current()
                    .nextLong(Math.min(POLL_MILLIS << Math.min(++timesFenced, 7), LONGEST_BACK_OFF_MILLIS)));
        } catch (MissingPacksException e) {
            onMissingPacks.accept(e);
            throw e;
        }
    }

    /** Rows cannot land before their position is complete, so leftover timers never wait for room. */
    private void awaitRoomForRows() throws InterruptedException {
        while (redis.stagedBytes() > RedisShard.MAX_STAGED_BYTES
                && redis.staged().bytes() > RedisShard.MAX_STAGED_BYTES
                && redis.base().progress().unfinishedPages() == 0) {
            Thread.sleep(POLL_MILLIS);
        }
    }

    private void stepOnce() {
        arrived.drainTo(taken);
        // A pack of a later format fails here, again and again, until a release that can read it takes over.
        taken.stream().skip(packs.size()).map(Pack::new).toList().forEach(packs::add);
        try {
            busy = step.run(packs);
        } finally {
            while (taken.size() > packs.size()) {
                room.release(weightOf(taken.remove()));
            }
        }
    }

    @Override
    public void close() {
        closed = true;
        loop.close();
        onClose.run();
    }
}
