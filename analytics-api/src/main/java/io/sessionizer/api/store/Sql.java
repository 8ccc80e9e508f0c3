package io.sessionizer.api.store;

import static java.util.stream.Collectors.joining;

import com.google.errorprone.annotations.CompileTimeConstant;
import io.sessionizer.windows.row.Column;
import io.sessionizer.windows.row.ColumnType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A piece of SQL. Users' text enters only as a bound value, for nothing else turns a string into one but our own templates. */
public record Sql(String text, List<Object> values) {
    /** Each {@code {}} in the template is the next part. */
    public static Sql of(@CompileTimeConstant String template, Sql... parts) {
        String[] around = template.split("\\{}", -1);
        StringBuilder text = new StringBuilder(around[0]);
        List<Object> values = new ArrayList<>();
        for (int i = 0; i < parts.length; i++) {
            text.append(parts[i].text).append(around[i + 1]);
            values.addAll(parts[i].values);
        }
        return new Sql(text.toString(), values);
    }

    public static Sql value(Object value) {
        return new Sql("?", List.of(value));
    }

    public static Sql number(long number) {
        return new Sql("(" + number + ")", List.of());
    }

    public static Sql time(long epochMillis) {
        return of("make_timestamptz({}::BIGINT)", number(epochMillis * 1000));
    }

    public static Sql name(String name) {
        return new Sql('"' + name.replace("\"", "\"\"") + '"', List.of());
    }

    public static Sql names(List<Column> columns) {
        return list(columns.stream().map(column -> name(column.name())).toList());
    }

    public static Sql typeOf(Column column) {
        Sql type = switch (column.type()) {
            case TEXT -> of("VARCHAR");
            case INTEGER -> of("BIGINT");
            case NUMBER -> of("DOUBLE");
            case DECIMAL -> of("DECIMAL(38, 9)");
            case BOOLEAN -> of("BOOLEAN");
            case TIMESTAMP -> of("TIMESTAMPTZ");
        };
        return column.list() ? of("{}[]", type) : type;
    }

    /** A few rows as a table. */
    public static Sql rows(List<Column> columns, List<@Nullable Object[]> rows) {
        List<Sql> tuples = rows.stream()
                .map(row -> of(
                        "({})",
                        list(IntStream.range(0, row.length)
                                .mapToObj(
                                        i -> of("{}::{}", cell(columns.get(i).type(), row[i]), typeOf(columns.get(i))))
                                .toList())))
                .toList();
        return of("(FROM (VALUES {}) given({}))", list(tuples), names(columns));
    }

    public static Sql cell(ColumnType type, @Nullable Object value) {
        if (value instanceof List<?> list) {
            return of(
                    "[{}]",
                    list(list.stream().map(element -> cell(type, element)).toList()));
        }
        return value == null ? of("NULL") : type == ColumnType.TIMESTAMP ? time((Long) value) : value(value);
    }

    /** For paths and settings, which DuckDB does not take as bound values. */
    static Sql literal(String text) {
        return new Sql("'" + text.replace("'", "''") + "'", List.of());
    }

    public static Sql list(List<Sql> parts) {
        return join(", ", parts);
    }

    public static Sql all(List<Sql> conditions) {
        return conditions.isEmpty() ? of("true") : of("({})", join(") AND (", conditions));
    }

    public static Sql join(@CompileTimeConstant String separator, List<Sql> parts) {
        return new Sql(
                parts.stream().map(Sql::text).collect(joining(separator)),
                parts.stream().flatMap(part -> part.values.stream()).toList());
    }
}
