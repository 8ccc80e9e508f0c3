package io.sessionizer.service.files;

import io.sessionizer.service.files.Dates.Order;
import java.io.IOException;
import java.util.EnumMap;
import java.util.Map;

/** Settles whether a table's dates have the day or the month first, by the values that show it. */
final class DateSurvey {
    private record Example(long line, String value) {}

    private final Layout layout;
    private final Map<Order, Example> examples = new EnumMap<>(Order.class);

    DateSurvey(Layout layout) {
        this.layout = layout;
    }

    void add(Text text) {
        Rows rows = new Rows(text.slice(), layout.dialect(), true);
        while (rows.next()) {
            for (Column column : layout.columns()) {
                if (column.kind() == Column.Kind.TIME && !rows.hasUnclosedQuote()) {
                    String value = rows.cell(column.index()).toString();
                    Order order = Dates.orderOf(value);
                    if (order != null && !examples.containsKey(order)) {
                        examples.put(order, new Example(text.lineOf(rows.row()), value));
                    }
                }
            }
        }
    }

    /** Some date needs an order, and none has shown it. */
    boolean isOpen() {
        Example ambiguous = examples.get(Order.UNKNOWN);
        return ambiguous != null && examples.size() == 1 && !Dates.isDotted(ambiguous.value());
    }

    Order order() throws IOException {
        Example ambiguous = examples.get(Order.UNKNOWN);
        Example day = examples.get(Order.DAY_FIRST);
        Example month = examples.get(Order.MONTH_FIRST);
        if (day != null && month != null) {
            throw new IOException(
                    "line %d has the day first (\"%s\") and line %d the month (\"%s\"); write dates as YYYY-MM-DD"
                            .formatted(day.line(), day.value(), month.line(), month.value()));
        }
        if (ambiguous != null && isOpen()) {
            throw new IOException("line " + ambiguous.line() + ": " + Dates.ambiguity(ambiguous.value()));
        }
        return month != null ? Order.MONTH_FIRST : examples.isEmpty() ? Order.UNKNOWN : Order.DAY_FIRST;
    }
}
