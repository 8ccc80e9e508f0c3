package io.sessionizer.service.shard;

import io.sessionizer.service.erased.Tombstones;
import io.sessionizer.service.pack.Sharding;
import io.sessionizer.service.plan.Plans;
import io.sessionizer.service.snapshot.Snapshots;
import io.sessionizer.windows.Key;
import io.sessionizer.windows.WindowIds;

/** What a shard needs to know of the pipeline around it. */
public record ShardContext(
        int shard,
        Sharding sharding,
        Plans plans,
        Tombstones tombstones,
        Snapshots snapshots,
        WindowIds ids,
        ShardLimits limits) {
    boolean holds(Key key) {
        return sharding.shardOf(key) == shard;
    }
}
