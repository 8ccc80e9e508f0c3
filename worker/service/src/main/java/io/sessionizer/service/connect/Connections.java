package io.sessionizer.service.connect;

import com.azure.messaging.eventhubs.models.EventHubConnectionStringProperties;
import com.google.common.base.Preconditions;
import io.sessionizer.history.registry.Registry;
import io.sessionizer.service.hub.Hubs;
import io.sessionizer.service.support.SetupException;
import io.sessionizer.windows.Durations;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import redis.clients.jedis.ConnectionPoolConfig;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.RedisClusterClient;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.util.JedisURIHelper;

/** Makes clients from an environment. Each fault is one line that names the variable. */
public record Connections(Map<String, String> environment) {
    private static final int REDIS_TIMEOUT_MILLIS = 15_000;
    private static final int REDIS_CONNECTIONS = 64;

    /** Tells apart pipelines that share a Redis or a storage account. */
    public String pipelineName() {
        return Variable.PIPELINE.parse(Variable.PIPELINE.in(environment).orElse("sessionizer"), name -> {
            Preconditions.checkArgument(name.matches("[a-z][a-z0-9]{2,39}"));
            return name;
        });
    }

    public Duration landEvery() {
        return Variable.LAND_EVERY.parse(Variable.LAND_EVERY.in(environment).orElse("3m"), Durations::parse);
    }

    Duration snapshotEvery() {
        return Variable.SNAPSHOT_EVERY.parse(
                Variable.SNAPSHOT_EVERY.in(environment).orElse("10m"), Durations::parse);
    }

    /** Finds what is unset before any service is waited for. */
    void requireAll() {
        Variable.EVENT_HUBS_CONNECTION_STRING.requiredIn(environment);
        Variable.REDIS_URL.requiredIn(environment);
        if (Variable.DATA_DIR.in(environment).isEmpty()) {
            Variable.STORAGE_CONNECTION_STRING.requiredIn(environment);
        }
    }

    public Hubs hubs() {
        Variable variable = Variable.EVENT_HUBS_CONNECTION_STRING;
        String connectionString = variable.requiredIn(environment);
        if (variable.parse(connectionString, EventHubConnectionStringProperties::parse)
                        .getEntityPath()
                != null) {
            throw new SetupException(
                    variable.key() + " names one hub (EntityPath); use the namespace's connection string");
        }
        return new Hubs(connectionString);
    }

    /** Fails, naming the hub, unless it is there. */
    public static int partitionsOf(Hubs hubs, String hub) {
        return Variable.EVENT_HUBS_CONNECTION_STRING.reach("the hub '" + hub + "'", () -> hubs.partitionCount(hub));
    }

    public UnifiedJedis redis() {
        URI url = Variable.REDIS_URL.parse(Variable.REDIS_URL.requiredIn(environment), text -> {
            URI parsed = URI.create(text);
            Preconditions.checkArgument(
                    JedisURIHelper.isValid(parsed) && parsed.getScheme().matches("rediss?"));
            return parsed;
        });
        ConnectionPoolConfig pool = new ConnectionPoolConfig();
        pool.setMaxTotal(REDIS_CONNECTIONS);
        pool.setMaxIdle(REDIS_CONNECTIONS);
        pool.setJmxEnabled(false);
        pool.setTimeBetweenEvictionRuns(
                Duration.ofSeconds(3)); // So that connections to a Redis that has restarted do not each cost a retry.
        return Variable.REDIS_URL.reach("Redis at " + url.getHost() + ":" + url.getPort(), () -> {
            HostAndPort address = new HostAndPort(url.getHost(), url.getPort());
            JedisClientConfig settings = DefaultJedisClientConfig.builder(url)
                    .timeoutMillis(REDIS_TIMEOUT_MILLIS)
                    .build();
            try (Jedis first = new Jedis(address, settings)) {
                return first.info("cluster").contains("cluster_enabled:1")
                        ? RedisClusterClient.builder()
                                .nodes(Set.of(address))
                                .clientConfig(settings)
                                .poolConfig(pool)
                                .topologyRefreshPeriod(Duration.ofSeconds(30))
                                .build()
                        : RedisClient.builder()
                                .hostAndPort(address)
                                .clientConfig(settings)
                                .poolConfig(pool)
                                .build();
            }
        });
    }

    /** The registry, if it is in a folder, and so can be read with no credential. */
    public Optional<Registry> localRegistry() {
        return localFolder().map(folder -> storage().registry());
    }

    private Optional<String> localFolder() {
        return Variable.DATA_DIR
                .in(environment)
                .filter(folder ->
                        Variable.STORAGE_CONNECTION_STRING.in(environment).isEmpty());
    }

    public Storage storage() {
        return localFolder()
                .map(folder -> Variable.DATA_DIR.reach("the folder " + folder, () -> Storage.inFolder(Path.of(folder))))
                .orElseGet(() -> Storage.inAzure(environment, pipelineName()));
    }

    @Override
    public String toString() {
        return "Connections"; // The environment holds secrets.
    }
}
