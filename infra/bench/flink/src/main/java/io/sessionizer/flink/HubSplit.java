package io.sessionizer.flink;

import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/** The messages of one partition that are still to be read, by sequence number. */
record HubSplit(int partition, long next, long last) implements SourceSplit, Serializable {
    private static final int BYTES = Integer.BYTES + 2 * Long.BYTES;

    @Override
    public String splitId() {
        return Integer.toString(partition);
    }

    static final class Many implements SimpleVersionedSerializer<List<HubSplit>> {
        @Override
        public int getVersion() {
            return 1;
        }

        @Override
        public byte[] serialize(List<HubSplit> splits) {
            ByteBuffer bytes = ByteBuffer.allocate(splits.size() * BYTES);
            splits.forEach(
                    split -> bytes.putInt(split.partition).putLong(split.next).putLong(split.last));
            return bytes.array();
        }

        @Override
        public List<HubSplit> deserialize(int version, byte[] serialized) {
            ByteBuffer bytes = ByteBuffer.wrap(serialized);
            return Stream.generate(() -> new HubSplit(bytes.getInt(), bytes.getLong(), bytes.getLong()))
                    .limit(serialized.length / BYTES)
                    .toList();
        }
    }

    static final class One implements SimpleVersionedSerializer<HubSplit> {
        private final Many many = new Many();

        @Override
        public int getVersion() {
            return many.getVersion();
        }

        @Override
        public byte[] serialize(HubSplit split) {
            return many.serialize(List.of(split));
        }

        @Override
        public HubSplit deserialize(int version, byte[] serialized) {
            return many.deserialize(version, serialized).get(0);
        }
    }
}
