package io.sessionizer.history;

import io.sessionizer.windows.row.Column;
import io.sessionizer.windows.row.ColumnType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/** Translates between shapes and Iceberg's schemas. */
final class Schemas {
    private Schemas() {}

    /** The schema of a new table. */
    static Schema of(TableShape shape) {
        List<NestedField> fields = new ArrayList<>();
        int id = 1;
        for (Column column : shape.columns()) {
            fields.add(NestedField.optional(id, column.name(), typeOf(column, id + 1)));
            id += 2;
        }
        return new Schema(fields);
    }

    /** The shape of a table as it stands. */
    static TableShape shapeOf(Table table) {
        List<Column> columns =
                table.schema().columns().stream().map(Schemas::columnOf).toList();
        return new TableShape(table.name(), columns, dayColumn(table), Set.of());
    }

    /** Commits the shape's columns that the table lacks, if there are any, and refuses those that it contradicts. */
    static void addMissingColumns(Table table, TableShape shape) {
        if (!dayColumn(table).equals(shape.dayColumn())) {
            throw new IllegalArgumentException("Table %s is partitioned by the day of %s, which cannot change to %s"
                    .formatted(shape.name(), dayColumn(table), shape.dayColumn()));
        }
        UpdateSchema update = table.updateSchema();
        boolean changed = false;
        for (Column wanted : shape.columns()) {
            // Most engines ignore the case of names, so two that differ only in case would make the table unreadable.
            NestedField stored = table.schema().asStruct().caseInsensitiveField(wanted.name());
            if (stored == null) {
                update.addColumn(null, wanted.name(), typeOf(wanted, 1));
                changed = true;
            } else if (!columnOf(stored).equals(wanted)) {
                throw new IllegalArgumentException(
                        "Table %s has the column %s, which cannot change to %s; give the new column another name"
                                .formatted(shape.name(), describe(columnOf(stored)), describe(wanted)));
            }
        }
        if (changed) {
            update.commit();
        }
    }

    private static String dayColumn(Table table) {
        return table.schema().findColumnName(table.spec().fields().get(0).sourceId());
    }

    private static Column columnOf(NestedField field) {
        boolean list = field.type().isListType();
        Type valueType = list ? field.type().asListType().elementType() : field.type();
        return Arrays.stream(ColumnType.values())
                .filter(type -> typeOf(type).equals(valueType))
                .map(type -> new Column(field.name(), type, list))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "Column %s has the type %s, which history does not use".formatted(field.name(), field.type())));
    }

    private static Type typeOf(Column column, int elementId) {
        Type type = typeOf(column.type());
        return column.list() ? Types.ListType.ofOptional(elementId, type) : type;
    }

    private static Type typeOf(ColumnType type) {
        return switch (type) {
            case TEXT -> Types.StringType.get();
            case INTEGER -> Types.LongType.get();
            case NUMBER -> Types.DoubleType.get();
            case DECIMAL -> Types.DecimalType.of(ColumnType.DECIMAL_PRECISION, ColumnType.DECIMAL_SCALE);
            case BOOLEAN -> Types.BooleanType.get();
            case TIMESTAMP -> Types.TimestampType.withZone();
        };
    }

    private static String describe(Column column) {
        String type = column.type().name().toLowerCase(Locale.ROOT);
        return "%s (%s)".formatted(column.name(), column.list() ? "list of " + type : type);
    }
}
