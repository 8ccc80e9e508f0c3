package io.sessionizer.api.query;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.sessionizer.api.request.ApiException;
import io.sessionizer.api.request.Parameters;
import io.sessionizer.api.store.Sql;
import io.sessionizer.service.expression.Typed;
import io.sessionizer.service.support.Failures;
import io.sessionizer.windows.row.Column;
import io.sessionizer.windows.row.ColumnType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A figure over rows. Where there are none, it is 0 if it {@code adds}, and otherwise null. */
record Metric(Column column, Sql sql, boolean adds) {
    private static final Pattern OF_COLUMN = Pattern.compile("(sum|avg|min|max|p50|p95)\\(\\s*([\\w-]+)\\s*\\)");

    static Metric count(String name, Sql sql) {
        return new Metric(Column.of(name, ColumnType.INTEGER), Sql.of("coalesce({}, 0)::BIGINT", sql), true);
    }

    static Metric parse(String name, Selection selection) {
        Matcher call = OF_COLUMN.matcher(name);
        if (call.matches()) {
            return ofColumn(name, call.group(1), call.group(2), selection.dimensions());
        }
        Map<String, Metric> named = named(selection);
        List<String> choices = Stream.concat(
                        named.keySet().stream(),
                        Stream.of("sum", "avg", "min", "max", "p50", "p95").map(function -> function + "(COLUMN)"))
                .toList();
        Metric metric = named.get(name);
        if (metric == null) {
            throw ApiException.bad(
                    "metrics",
                    "%s is not known. %s".formatted(Failures.quote(name), Parameters.choices(name, choices)));
        }
        return metric;
    }

    /** Those that this window has the columns for. */
    static Map<String, Metric> named(Selection selection) {
        List<Metric> metrics = new ArrayList<>(List.of(count("sessions", Sql.of("count(*)"))));
        if (selection.window().key().hasIdentity()) {
            metrics.add(
                    count(
                            "users",
                            Sql.of(
                                    "count(DISTINCT user_id) + count(DISTINCT CASE WHEN user_id IS NULL THEN anonymous_id END)")));
        }
        metrics.add(count("events", Sql.of("sum(event_count)")));
        if (selection.window().table().columns().contains(Column.of("bounce", ColumnType.BOOLEAN))) {
            metrics.add(new Metric(Column.of("bounce_rate", ColumnType.NUMBER), Sql.of("avg(bounce::INTEGER)"), false));
        }
        return Maps.uniqueIndex(metrics, metric -> metric.column().name());
    }

    private static Metric ofColumn(String name, String function, String column, Dimensions dimensions) {
        Operand operand = dimensions.get("metrics", column);
        if (!isAddable(operand)) {
            throw ApiException.bad(
                    "metrics",
                    "%s is not a number. %s"
                            .formatted(
                                    column,
                                    Parameters.choices(
                                            "",
                                            Maps.filterValues(dimensions.all(), Metric::isAddable)
                                                    .keySet())));
        }
        Column same = Column.of(
                name, operand.type() == ColumnType.BOOLEAN ? ColumnType.INTEGER : requireNonNull(operand.type()));
        Sql value = Sql.of("({})::{}", operand.sql(), Sql.typeOf(same));
        Column number = Column.of(name, ColumnType.NUMBER);
        return switch (function) {
            case "sum" -> new Metric(same, Sql.of("coalesce(sum({}), 0)::{}", value, Sql.typeOf(same)), true);
            case "min" -> new Metric(same, Sql.of("min({})", value), false);
            case "max" -> new Metric(same, Sql.of("max({})", value), false);
            case "avg" -> new Metric(number, Sql.of("avg({})::DOUBLE", value), false);
            case "p50" -> new Metric(number, Sql.of("quantile_cont({}::DOUBLE, 0.5)", value), false);
            default -> new Metric(number, Sql.of("quantile_cont({}::DOUBLE, 0.95)", value), false);
        };
    }

    private static boolean isAddable(Operand operand) {
        return !operand.list() && (Typed.isNumeric(operand.type()) || operand.type() == ColumnType.BOOLEAN);
    }
}
