package io.sessionizer.flink;

import com.azure.messaging.eventhubs.EventHubConsumerClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.connector.source.SplitsAssignment;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.jspecify.annotations.Nullable;

/** Reads all that a hub holds when the job starts, with its partitions dealt out among the readers. */
final class HubSource implements Source<Click, HubSplit, List<HubSplit>> {
    private static final long serialVersionUID = 1;

    private final Hub hub;

    HubSource(Hub hub) {
        this.hub = hub;
    }

    @Override
    public Boundedness getBoundedness() {
        return Boundedness.BOUNDED;
    }

    @Override
    public SourceReader<Click, HubSplit> createReader(SourceReaderContext context) {
        return new HubReader(hub);
    }

    @Override
    public SplitEnumerator<HubSplit, List<HubSplit>> createEnumerator(SplitEnumeratorContext<HubSplit> context) {
        try (EventHubConsumerClient client = hub.client().buildConsumerClient()) {
            return new Dealer(
                    context,
                    client.getPartitionIds().stream()
                            .map(client::getPartitionProperties)
                            .filter(partition -> !partition.isEmpty())
                            .map(partition -> new HubSplit(
                                    Integer.parseInt(partition.getId()),
                                    partition.getBeginningSequenceNumber(),
                                    partition.getLastEnqueuedSequenceNumber()))
                            .toList());
        }
    }

    @Override
    public SplitEnumerator<HubSplit, List<HubSplit>> restoreEnumerator(
            SplitEnumeratorContext<HubSplit> context, List<HubSplit> undealt) {
        return new Dealer(context, undealt);
    }

    @Override
    public SimpleVersionedSerializer<HubSplit> getSplitSerializer() {
        return new HubSplit.One();
    }

    @Override
    public SimpleVersionedSerializer<List<HubSplit>> getEnumeratorCheckpointSerializer() {
        return new HubSplit.Many();
    }

    private static final class Dealer implements SplitEnumerator<HubSplit, List<HubSplit>> {
        private final SplitEnumeratorContext<HubSplit> context;
        private final List<HubSplit> undealt;

        Dealer(SplitEnumeratorContext<HubSplit> context, List<HubSplit> splits) {
            this.context = context;
            this.undealt = new ArrayList<>(splits);
        }

        /** A reader gets all of its splits at once, so that its watermark waits for each of them. */
        @Override
        public void addReader(int reader) {
            List<HubSplit> share = undealt.stream()
                    .filter(split -> split.partition() % context.currentParallelism() == reader)
                    .toList();
            undealt.removeAll(share);
            context.assignSplits(new SplitsAssignment<>(Map.of(reader, share)));
            context.signalNoMoreSplits(reader);
        }

        @Override
        public void addSplitsBack(List<HubSplit> splits, int reader) {
            undealt.addAll(splits);
        }

        @Override
        public List<HubSplit> snapshotState(long checkpoint) {
            return List.copyOf(undealt);
        }

        @Override
        public void start() {}

        @Override
        public void handleSplitRequest(int reader, @Nullable String host) {}

        @Override
        public void close() {}
    }
}
