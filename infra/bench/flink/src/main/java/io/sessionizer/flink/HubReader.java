package io.sessionizer.flink;

import com.azure.messaging.eventhubs.EventData;
import com.azure.messaging.eventhubs.EventHubConsumerAsyncClient;
import com.azure.messaging.eventhubs.models.EventPosition;
import com.azure.messaging.eventhubs.models.PartitionEvent;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.core.io.InputStatus;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscription;
import reactor.core.publisher.BaseSubscriber;

/** Takes batches from the SDK's threads, and parses them on the task's. */
final class HubReader implements SourceReader<Click, HubSplit> {
    private static final int PREFETCH = 8_000;
    private static final int BATCH = 2_000;
    private static final int BATCHES_AHEAD = 2;

    private record Batch(Feed feed, List<EventData> messages) {}

    private final EventHubConsumerAsyncClient client;
    private final List<Feed> feeds = new ArrayList<>();
    private final Queue<Batch> batches = new ConcurrentLinkedQueue<>();
    private volatile CompletableFuture<Void> available = new CompletableFuture<>();
    private volatile @Nullable Throwable failure;
    private boolean hasAllSplits;

    HubReader(Hub hub) {
        client = hub.client().prefetchCount(PREFETCH).buildAsyncConsumerClient();
    }

    @Override
    public void addSplits(List<HubSplit> splits) {
        for (HubSplit split : splits) {
            Feed feed = new Feed(split);
            feeds.add(feed);
            client.receiveFromPartition(split.splitId(), EventPosition.fromSequenceNumber(split.next(), true))
                    .map(PartitionEvent::getData)
                    .take(split.last() - split.next() + 1, false)
                    .buffer(BATCH)
                    .subscribe(feed);
        }
    }

    @Override
    public InputStatus pollNext(ReaderOutput<Click> output) throws IOException {
        if (failure != null) {
            throw new IOException("Cannot read the hub", failure);
        }
        Batch batch = batches.poll();
        if (batch == null) {
            return hasAllSplits && feeds.isEmpty() ? InputStatus.END_OF_INPUT : InputStatus.NOTHING_AVAILABLE;
        }
        Feed feed = batch.feed();
        feed.request(1);
        HubSplit split = feed.rest;
        SourceOutput<Click> ofSplit = output.createOutputForSplit(split.splitId());
        long sequence = split.next();
        for (EventData message : batch.messages()) {
            byte[] payload = message.getBody();
            Click click = ClickParser.parse(payload);
            click.payload = payload;
            click.arrival = message.getEnqueuedTime().toEpochMilli();
            click.partition = split.partition();
            click.sequence = sequence++;
            ofSplit.collect(click);
        }
        feed.rest = new HubSplit(split.partition(), sequence, split.last());
        if (sequence > split.last()) {
            feeds.remove(feed);
            output.releaseOutputForSplit(split.splitId());
        }
        return InputStatus.MORE_AVAILABLE;
    }

    @Override
    public CompletableFuture<Void> isAvailable() {
        if (available.isDone()) {
            available = new CompletableFuture<>();
        }
        if (!batches.isEmpty() || failure != null) {
            wake();
        }
        return available;
    }

    private void wake() {
        available.complete(null);
    }

    @Override
    public List<HubSplit> snapshotState(long checkpoint) {
        return feeds.stream().map(feed -> feed.rest).toList();
    }

    @Override
    public void notifyNoMoreSplits() {
        hasAllSplits = true;
        wake();
    }

    @Override
    public void start() {}

    @Override
    public void close() {
        feeds.forEach(Feed::dispose);
        client.close();
    }

    private final class Feed extends BaseSubscriber<List<EventData>> {
        HubSplit rest;

        Feed(HubSplit split) {
            rest = split;
        }

        @Override
        protected void hookOnSubscribe(Subscription subscription) {
            request(BATCHES_AHEAD);
        }

        @Override
        protected void hookOnNext(List<EventData> messages) {
            batches.add(new Batch(this, messages));
            wake();
        }

        @Override
        protected void hookOnError(Throwable error) {
            failure = error;
            wake();
        }
    }
}
