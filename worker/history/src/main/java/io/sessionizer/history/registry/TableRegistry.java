package io.sessionizer.history.registry;

import static java.net.HttpURLConnection.HTTP_CONFLICT;
import static java.net.HttpURLConnection.HTTP_NOT_FOUND;
import static java.net.HttpURLConnection.HTTP_PRECON_FAILED;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.azure.core.util.Context;
import com.azure.data.tables.TableClient;
import com.azure.data.tables.models.TableEntity;
import com.azure.data.tables.models.TableEntityUpdateMode;
import com.azure.data.tables.models.TableServiceException;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.Optional;
import java.util.Set;

/**
 * A registry in Table storage or Cosmos DB for Table. Each entry is one entity, partitioned by kind, whose value is
 * split over the binary properties {@code Part0}, {@code Part1} and so on.
 */
public final class TableRegistry implements Registry {
    private static final String FORMAT = "Format";
    private static final String PART = "Part";
    private static final String ETAG = "odata.etag";

    /** Under the 64 KiB that a property holds, even when counted in Base64. */
    private static final int PART_BYTES = 45 * 1024;

    private final TableClient client;

    public TableRegistry(TableClient client) {
        this.client = client;
    }

    /** Unless it is there already. */
    public TableRegistry createTable() {
        accepted(client::createTable, Set.of(HTTP_CONFLICT));
        return this;
    }

    @Override
    public Optional<Entry> read(String kind, String name) {
        TableEntity entity;
        try {
            entity = client.getEntity(EntryFormat.key(kind), EntryFormat.key(name));
        } catch (TableServiceException e) {
            if (e.getResponse().getStatusCode() == HTTP_NOT_FOUND
                    && !String.valueOf(e.getMessage()).contains("TableNotFound")) {
                return Optional.empty();
            }
            throw e;
        }
        EntryFormat.checkVersion(kind, name, (Integer) entity.getProperty(FORMAT));
        ByteArrayOutputStream value = new ByteArrayOutputStream();
        for (int i = 0; entity.getProperty(PART + i) instanceof byte[] part; i++) {
            value.writeBytes(part);
        }
        return Optional.of(new Entry(value.toString(UTF_8), entity.getETag()));
    }

    @Override
    public boolean create(String kind, String name, String value) {
        return accepted(() -> client.createEntity(entity(kind, name, value)), Set.of(HTTP_CONFLICT));
    }

    @Override
    public boolean swap(String kind, String name, String etag, String value) {
        TableEntity entity = entity(kind, name, value).addProperty(ETAG, etag);
        return accepted(
                () -> client.updateEntityWithResponse(entity, TableEntityUpdateMode.REPLACE, true, null, Context.NONE),
                Set.of(HTTP_PRECON_FAILED, HTTP_NOT_FOUND));
    }

    @Override
    public void put(String kind, String name, String value) {
        client.upsertEntityWithResponse(entity(kind, name, value), TableEntityUpdateMode.REPLACE, null, Context.NONE);
    }

    private static TableEntity entity(String kind, String name, String value) {
        byte[] bytes = EntryFormat.encode(kind, name, value);
        TableEntity entity = new TableEntity(EntryFormat.key(kind), EntryFormat.key(name));
        for (int start = 0; start < bytes.length; start += PART_BYTES) {
            int end = Math.min(start + PART_BYTES, bytes.length);
            entity.addProperty(PART + (start / PART_BYTES), Arrays.copyOfRange(bytes, start, end));
        }
        return entity.addProperty(FORMAT, EntryFormat.VERSION);
    }

    private static boolean accepted(Runnable request, Set<Integer> refusals) {
        try {
            request.run();
            return true;
        } catch (TableServiceException e) {
            if (refusals.contains(e.getResponse().getStatusCode())) {
                return false;
            }
            throw e;
        }
    }
}
