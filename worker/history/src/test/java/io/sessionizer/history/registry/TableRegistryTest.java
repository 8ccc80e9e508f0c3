package io.sessionizer.history.registry;

import com.azure.data.tables.TableClient;
import com.azure.data.tables.models.TableEntity;
import io.sessionizer.history.FreshAzurite;

class TableRegistryTest extends RegistryContract {
    private final TableClient client = FreshAzurite.table().buildClient();

    @Override
    Registry connect() {
        return new TableRegistry(client).createTable();
    }

    @Override
    void writeNewerFormat() {
        client.updateEntity(new TableEntity("config", "main").addProperty("Format", 2));
    }
}
