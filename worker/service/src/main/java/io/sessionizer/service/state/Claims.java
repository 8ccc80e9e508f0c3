package io.sessionizer.service.state;

import com.google.common.collect.Lists;
import io.sessionizer.windows.bytes.StoredFormat;
import java.util.List;
import redis.clients.jedis.UnifiedJedis;

/**
 * Which config routes which input messages. Two workers may route a message, and in a deploy their configs may name
 * different shards as the one that records it. So the first to claim a message decides for both.
 */
public final class Claims {
    private static final StoredFormat FORMAT = new StoredFormat("A claim on input in Redis", 1);
    private static final String CLAIM = Scripts.named("claim");

    /** The messages after the claim before it, through this one. */
    public record Claim(int configVersion, long through) {}

    private final UnifiedJedis redis;
    private final String pipeline;

    Claims(UnifiedJedis redis, String pipeline) {
        this.redis = redis;
        this.pipeline = pipeline;
    }

    /** Claims what is left of these messages, and returns claims that cover them all, in order. */
    public List<Claim> claim(int configVersion, int partition, long first, long last) {
        List<?> reply = (List<?>) redis.eval(
                CLAIM,
                List.of("{" + pipeline + ":" + partition + "}:claims"),
                List.of(FORMAT.toWords(configVersion), Long.toString(first), Long.toString(last)));
        return Lists.partition(reply, 2).stream()
                .map(claim -> new Claim(
                        Integer.parseInt(
                                FORMAT.openWords((String) claim.get(0), 2).get(0)),
                        (long) Double.parseDouble((String) claim.get(1))))
                .toList();
    }
}
