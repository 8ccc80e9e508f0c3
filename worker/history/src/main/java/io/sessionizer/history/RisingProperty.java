package io.sessionizer.history;

import java.util.Map;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;

/** A number among a table's properties that never goes down, whoever races to set it. */
final class RisingProperty {
    private RisingProperty() {}

    static void raise(Table table, String name, long value) {
        TableOperations operations = ((HasTableOperations) table).operations();
        History.untilCommitted(() -> {
            TableMetadata base = operations.refresh();
            if (base.propertyAsLong(name, Long.MIN_VALUE) < value) {
                operations.commit(
                        base,
                        TableMetadata.buildFrom(base)
                                .setProperties(Map.of(name, Long.toString(value)))
                                .build());
            }
        });
    }
}
