package io.sessionizer.service.state;

import java.util.List;
import java.util.stream.IntStream;
import redis.clients.jedis.AbstractPipeline;
import redis.clients.jedis.Response;
import redis.clients.jedis.UnifiedJedis;

/** A pipeline's shards in Redis. */
public final class RedisState {
    private final UnifiedJedis redis;
    private final List<RedisShard> shards;

    public RedisState(UnifiedJedis redis, String pipeline, int shardCount) {
        this.redis = redis;
        this.shards = IntStream.range(0, shardCount)
                .mapToObj(shard -> new RedisShard(redis, pipeline, shard))
                .toList();
    }

    public RedisShard shard(int shard) {
        return shards.get(shard);
    }

    public PipelineProgress progress() {
        try (AbstractPipeline pipeline = redis.pipelined()) {
            List<Response<byte[]>> replies = shards.stream()
                    .map(shard -> shard.requestProgress(pipeline))
                    .toList();
            pipeline.sync();
            return new PipelineProgress(replies.stream()
                    .map(reply -> ShardProgress.fromBytes(reply.get()))
                    .toList());
        }
    }
}
