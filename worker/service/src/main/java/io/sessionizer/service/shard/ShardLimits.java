package io.sessionizer.service.shard;

/**
 * What bounds a shard's memory. None of these changes a result.
 *
 * @param stepBytes unpacked bytes of events after which a step takes no more packs
 * @param timersPerStep due keys that one step loads
 * @param cacheBytes estimated heap for decoded keys
 */
public record ShardLimits(int stepBytes, int timersPerStep, long cacheBytes) {
    public static ShardLimits forShards(int shards) {
        long heapPerShard = Math.min(Runtime.getRuntime().maxMemory(), 2L << 30) / shards;
        return new ShardLimits(
                (int) Math.min(4 << 20, heapPerShard / 64),
                (int) Math.min(20_000, heapPerShard / 16_000 + 1),
                heapPerShard / 5);
    }
}
