package io.sessionizer.history;

import com.azure.data.tables.TableClientBuilder;
import io.sessionizer.testparts.Azurite;
import java.util.UUID;

/** Unused names in the shared emulator. */
public final class FreshAzurite {
    private FreshAzurite() {}

    public static TableClientBuilder table() {
        return new TableClientBuilder()
                .connectionString(Azurite.shared().connectionString())
                .tableName(name());
    }

    static String name() {
        return "t" + UUID.randomUUID().toString().replace("-", "");
    }
}
