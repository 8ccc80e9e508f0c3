package io.sessionizer.service.hub;

import com.azure.core.amqp.exception.AmqpErrorCondition;
import com.azure.core.amqp.exception.AmqpException;
import com.azure.messaging.eventhubs.CheckpointStore;
import com.azure.messaging.eventhubs.EventProcessorClient;
import com.azure.messaging.eventhubs.EventProcessorClientBuilder;
import com.azure.messaging.eventhubs.LoadBalancingStrategy;
import com.azure.messaging.eventhubs.models.ErrorContext;
import com.azure.messaging.eventhubs.models.EventBatchContext;
import com.azure.messaging.eventhubs.models.EventPosition;
import com.google.common.collect.Lists;
import com.google.common.util.concurrent.Uninterruptibles;
import io.sessionizer.service.support.Failures;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads this worker's share of a hub's partitions, as the SDK's {@link EventProcessorClient} balances them. */
public final class HubReader implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(HubReader.class);
    private static final Duration BALANCE_EVERY = Duration.ofSeconds(2);
    private static final Duration OWNERSHIP_LASTS = Duration.ofSeconds(10);
    private static final Duration STOP_WAIT = Duration.ofMillis(300);

    /** What a stage does with a hub. */
    public interface Stage {
        /** Reading resumes after this message. */
        Position startOf(int partition);

        Partition open(int partition);
    }

    /** A partition while this worker reads it. */
    public interface Partition extends AutoCloseable {
        /** May block, which holds the partition back, until {@link #close} is called from another thread. */
        void accept(List<HubMessage> messages) throws InterruptedException;

        @Override
        void close();
    }

    private final Hubs hubs;
    private final CheckpointStore ownership;
    private final Subscription subscription;
    private final Stage stage;
    private final ExecutorService restarts = Executors.newSingleThreadExecutor();
    private final AtomicBoolean restarting = new AtomicBoolean();
    private @Nullable Run run;

    public HubReader(Hubs hubs, CheckpointStore ownership, Subscription subscription, Stage stage) {
        this.hubs = hubs;
        this.ownership = ownership;
        this.subscription = subscription;
        this.stage = stage;
    }

    public synchronized void start() {
        run = new Run();
    }

    /** Opens every partition again at its start position. The SDK has no other way to seek, or to see new partitions. */
    public void restart(String why) {
        if (!restarts.isShutdown() && restarting.compareAndSet(false, true)) {
            LOG.info("Reopening the {} hub: {}", subscription.hub(), why);
            restarts.execute(this::replaceRun);
        }
    }

    private synchronized void replaceRun() {
        if (run != null) {
            run.stop();
            run = new Run();
        }
        restarting.set(false);
    }

    @Override
    public synchronized void close() {
        restarts.shutdown();
        if (run != null) {
            run.stop();
            run = null;
        }
    }

    /** One SDK client from start to stop. */
    private final class Run {
        private final Map<String, Partition> open = new ConcurrentHashMap<>();
        private final EventProcessorClient client;
        private final ReaderStore store = new ReaderStore(ownership, hubs, subscription, stage::startOf);
        private volatile boolean stopped;

        Run() {
            EventProcessorClientBuilder builder = hubs.processor(subscription.hub(), subscription.group())
                    .checkpointStore(store)
                    .initialPartitionEventPosition(partition -> EventPosition.earliest())
                    .loadBalancingStrategy(LoadBalancingStrategy.GREEDY)
                    .loadBalancingUpdateInterval(BALANCE_EVERY)
                    .partitionOwnershipExpirationInterval(OWNERSHIP_LASTS)
                    .prefetchCount(subscription.prefetch())
                    .processPartitionInitialization(
                            context -> opened(context.getPartitionContext().getPartitionId()))
                    .processPartitionClose(
                            context -> closed(context.getPartitionContext().getPartitionId()))
                    .processError(this::failed);
            client = builder.processEventBatch(this::received, subscription.batchSize(), subscription.batchWait())
                    .buildEventProcessorClient();
            client.start();
        }

        private synchronized void opened(String partition) {
            closed(partition);
            if (!stopped) {
                LOG.debug("Reading partition {} of {}", partition, subscription.hub());
                open.put(partition, stage.open(Integer.parseInt(partition)));
            }
        }

        private void received(EventBatchContext batch) {
            Partition partition = open.get(batch.getPartitionContext().getPartitionId());
            if (partition == null || batch.getEvents().isEmpty()) {
                return;
            }
            try {
                partition.accept(Lists.transform(
                        batch.getEvents(),
                        data -> HubMessage.of(batch.getPartitionContext().getPartitionId(), data)));
            } catch (InterruptedException e) {
                // The batch was not taken, so no later one may be.
                closed(batch.getPartitionContext().getPartitionId());
                Thread.currentThread().interrupt();
            }
        }

        private void closed(String partition) {
            Partition closing = open.remove(partition);
            if (closing != null) {
                closing.close();
            }
        }

        private void failed(ErrorContext context) {
            Throwable failure = context.getThrowable();
            boolean stolen =
                    failure instanceof AmqpException amqp && amqp.getErrorCondition() == AmqpErrorCondition.LINK_STOLEN;
            if (!stolen && !stopped) {
                LOG.warn(
                        "Reading the {} hub failed and will be tried again: {}",
                        subscription.hub(),
                        Failures.describe(failure));
            }
        }

        void stop() {
            synchronized (this) {
                stopped = true;
            }
            open.keySet().forEach(this::closed);
            // The SDK's stop can take ten seconds, and releases the partitions only after that.
            store.release(hubs.namespace(subscription.hub()), client.getIdentifier());
            Thread stopper = new Thread(this::stopClient, "stop " + subscription.hub());
            stopper.setDaemon(true);
            stopper.start();
            Uninterruptibles.joinUninterruptibly(stopper, STOP_WAIT);
        }

        private void stopClient() {
            try {
                client.stop();
            } catch (RuntimeException e) {
                LOG.debug("The SDK did not stop cleanly", e);
            }
        }
    }
}
