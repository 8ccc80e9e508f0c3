package io.sessionizer.localhub;

import io.sessionizer.localhub.log.PartitionLog;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** One event hub: its partitions, and who is reading them. */
final class Hub {
    private final String name;
    private final Path directory;
    private final List<PartitionLog> partitions = new CopyOnWriteArrayList<>();
    private final Map<String, Readers> readers = new HashMap<>();
    private volatile HubFile stored;
    private int nextInTurn;

    Hub(String name, Path directory, HubFile stored) {
        this.name = name;
        this.directory = directory;
        this.stored = stored;
    }

    /** Opens the partitions that the spec has and that are not open yet. */
    void openPartitions() throws IOException {
        while (partitions.size() < stored.spec().partitions()) {
            partitions.add(PartitionLog.open(directory.resolve(Integer.toString(partitions.size()))));
        }
    }

    void grow(HubSpec spec) throws IOException {
        HubFile grown = new HubFile(spec.keeping(stored.spec()), stored.createdAt());
        if (!grown.equals(stored)) {
            grown.write(directory);
            stored = grown;
        }
        openPartitions();
    }

    String name() {
        return name;
    }

    Instant createdAt() {
        return stored.createdAt();
    }

    Duration retention() {
        return stored.spec().retention();
    }

    List<PartitionLog> partitions() {
        return partitions;
    }

    List<String> partitionIds() {
        return IntStream.range(0, partitions.size()).mapToObj(Integer::toString).toList();
    }

    PartitionLog partition(String id) {
        int index = partitionIds().indexOf(id);
        if (index < 0) {
            throw Refusal.notFound(name + "/Partitions/" + id);
        }
        return partitions.get(index);
    }

    /** The partition that a key always maps to or, without a key, the next in turn. */
    PartitionLog partitionFor(@Nullable ByteBuffer key) {
        if (key == null) {
            int index = nextInTurn % partitions.size();
            nextInTurn = index + 1;
            return partitions.get(index);
        }
        CRC32C hash = new CRC32C();
        hash.update(key);
        return partitions.get((int) (hash.getValue() % partitions.size()));
    }

    Readers readers(String group, String partitionId) {
        if (stored.spec().consumerGroups().stream().noneMatch(group::equalsIgnoreCase)) {
            throw Refusal.notFound(name + "/ConsumerGroups/" + group);
        }
        return readers.computeIfAbsent(group.toLowerCase(Locale.ROOT) + "/" + partitionId, key -> new Readers());
    }
}
