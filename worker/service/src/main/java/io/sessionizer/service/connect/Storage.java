package io.sessionizer.service.connect;

import com.azure.core.http.policy.ExponentialBackoffOptions;
import com.azure.core.http.policy.RetryOptions;
import com.azure.data.tables.TableClient;
import com.azure.data.tables.TableClientBuilder;
import com.azure.messaging.eventhubs.CheckpointStore;
import com.azure.messaging.eventhubs.checkpointstore.blob.BlobCheckpointStore;
import com.azure.storage.blob.BlobContainerAsyncClient;
import com.azure.storage.blob.BlobContainerClientBuilder;
import io.sessionizer.history.Warehouse;
import io.sessionizer.history.registry.FileRegistry;
import io.sessionizer.history.registry.Registry;
import io.sessionizer.history.registry.TableRegistry;
import io.sessionizer.service.hub.SoleOwnership;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;

/** What outlasts Redis: checkpoints and catalog pointers, history, and who owns each partition. */
public record Storage(Registry registry, Warehouse warehouse, CheckpointStore ownership) {
    public static boolean isIn(Path folder) {
        return Files.isDirectory(folder.resolve("registry"));
    }

    public static Storage inFolder(Path folder) {
        return new Storage(
                new FileRegistry(folder.resolve("registry")),
                Warehouse.inFolder(folder.resolve("history")),
                new SoleOwnership());
    }

    static Storage inAzure(Map<String, String> environment, String pipeline) {
        Variable blobs = Variable.STORAGE_CONNECTION_STRING;
        Variable tables = orStorage(Variable.TABLE_CONNECTION_STRING, environment);
        Variable owners = orStorage(Variable.OWNERSHIP_CONNECTION_STRING, environment);
        // The SDKs' own retries would take minutes to report a wrong address.
        RetryOptions retries = new RetryOptions(new ExponentialBackoffOptions()
                .setMaxRetries(3)
                .setBaseDelay(Duration.ofMillis(200))
                .setMaxDelay(Duration.ofSeconds(2)));

        TableClient table = tables.parse(
                tables.requiredIn(environment),
                text -> new TableClientBuilder()
                        .connectionString(text)
                        .tableName(pipeline)
                        .retryOptions(retries)
                        .buildClient());
        BlobContainerAsyncClient container = owners.parse(
                owners.requiredIn(environment),
                text -> new BlobContainerClientBuilder()
                        .connectionString(text)
                        .containerName(pipeline + "-ownership")
                        .retryOptions(retries)
                        .buildAsyncClient());
        Registry registry = tables.reach("Table storage", () -> new TableRegistry(table));
        owners.reach("Blob storage", () -> container.createIfNotExists().blockOptional());
        Warehouse warehouse = blobs.reach(
                "Blob storage", () -> Warehouse.inAzure(blobs.requiredIn(environment), pipeline, "history"));
        return new Storage(registry, warehouse, new BlobCheckpointStore(container));
    }

    private static Variable orStorage(Variable specific, Map<String, String> environment) {
        return specific.in(environment).isPresent() ? specific : Variable.STORAGE_CONNECTION_STRING;
    }
}
