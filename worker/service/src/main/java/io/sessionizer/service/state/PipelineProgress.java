package io.sessionizer.service.state;

import java.util.List;

/** Every shard's progress, as last committed. */
public record PipelineProgress(List<ShardProgress> shards) {
    /** The slowest shard's clock: everything that arrived before it has been applied everywhere. */
    public long clock() {
        return shards.stream().mapToLong(ShardProgress::clock).min().orElse(0);
    }

    /** A time that the hub's own clock has reached. */
    public long hubTime() {
        return shards.stream().mapToLong(ShardProgress::hubTime).max().orElse(0);
    }

    public long count(String counter) {
        return shards.stream()
                .mapToLong(shard -> shard.counts().getOrDefault(counter, 0L))
                .sum();
    }
}
