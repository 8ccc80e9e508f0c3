package io.sessionizer.history;

import static io.sessionizer.history.Visits.ids;
import static io.sessionizer.history.Visits.land;
import static org.assertj.core.api.Assertions.assertThat;

import com.azure.core.http.HttpMethod;
import com.azure.core.http.policy.HttpPipelinePolicy;
import com.azure.storage.blob.BlobContainerClientBuilder;
import com.azure.storage.blob.BlobServiceClient;
import com.azure.storage.blob.BlobServiceClientBuilder;
import com.azure.storage.blob.models.BlobItem;
import com.azure.storage.common.sas.AccountSasPermission;
import com.azure.storage.common.sas.AccountSasResourceType;
import com.azure.storage.common.sas.AccountSasService;
import com.azure.storage.common.sas.AccountSasSignatureValues;
import io.sessionizer.history.registry.Registry;
import io.sessionizer.history.registry.TableRegistry;
import io.sessionizer.testparts.Azurite;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class HistoryOnAzuriteTest extends HistoryContract {
    private final String container = FreshAzurite.name();
    private final Registry registry = new TableRegistry(FreshAzurite.table().buildClient()).createTable();

    private final BlobServiceClient blobs = new BlobServiceClientBuilder()
            .connectionString(Azurite.shared().connectionString())
            .buildClient();

    private final Warehouse warehouse = Warehouse.inAzure(blobs.createBlobContainer(container), "/shop/history/");

    @Override
    History connect() {
        return new History(registry, warehouse);
    }

    @Override
    Warehouse warehouse() {
        return warehouse;
    }

    @Override
    List<String> files() {
        return blobs.getBlobContainerClient(container).listBlobs().stream()
                .map(BlobItem::getName)
                .toList();
    }

    @Test
    void locationsNameTheAccountAndNotItsAddress() {
        assertThat(warehouse.location("visits"))
                .isEqualTo("abfss://" + container + "@devstoreaccount1.dfs.core.windows.net/shop/history/visits");
    }

    @Test
    void aSharedAccessSignatureIsEnough() {
        String signature = blobs.generateAccountSas(new AccountSasSignatureValues(
                OffsetDateTime.now(ZoneOffset.UTC).plusHours(1),
                AccountSasPermission.parse("rwdlac"),
                AccountSasService.parse("b"),
                AccountSasResourceType.parse("sco")));
        String connection = "BlobEndpoint=" + Azurite.shared().blobEndpoint() + ";SharedAccessSignature=" + signature;
        land(
                new History(
                                registry,
                                Warehouse.inAzure(
                                        new BlobContainerClientBuilder()
                                                .connectionString(connection)
                                                .containerName(container)
                                                .buildClient(),
                                        "shop/history"))
                        .table(Visits.SHAPE),
                -1,
                0);

        assertThat(ids(connect().existing("visits").orElseThrow())).containsExactly(0L);
    }

    @Test
    void aResentSwapThatIsAnswered412LandsOnce() {
        List<Integer> statuses = new CopyOnWriteArrayList<>();
        HttpPipelinePolicy sendSwapsTwice =
                (context, next) -> context.getHttpRequest().getHttpMethod() == HttpMethod.PUT
                        ? next.clone()
                                .process()
                                .flatMap(lost -> next.process())
                                .doOnNext(answer -> statuses.add(answer.getStatusCode()))
                        : next.process();
        Registry resending =
                new TableRegistry(FreshAzurite.table().addPolicy(sendSwapsTwice).buildClient()).createTable();
        HistoryTable table = new History(resending, warehouse).table(Visits.SHAPE);

        assertThat(land(table, -1, 1)).isTrue();

        assertThat(statuses).containsExactly(412);
        assertThat(ids(table)).containsExactly(0L, 1L);
    }
}
