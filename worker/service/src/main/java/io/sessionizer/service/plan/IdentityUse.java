package io.sessionizer.service.plan;

import io.sessionizer.service.event.StandardField;
import io.sessionizer.windows.aggregate.AggregateKind;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Which of a window's expressions read a customer's id, and so which of its columns may show one. */
public final class IdentityUse {
    private static final Pattern NAME = Pattern.compile("[A-Za-z_][\\w.]*");
    private static final Pattern QUOTED = Pattern.compile("\"[^\"]*\"|'[^']*'");

    private final InputPlan input;
    private final List<AggregatePlan> aggregates;
    private final List<FieldPlan> fields;

    IdentityUse(InputPlan input, List<AggregatePlan> aggregates, List<FieldPlan> fields) {
        this.input = input;
        this.aggregates = aggregates;
        this.fields = fields;
    }

    /** Whether a column may hold an id, because it is made from one. */
    public boolean showsIn(String column) {
        Stream<String> aggregated = aggregates.stream()
                .filter(plan ->
                        plan.column().name().equals(column) && plan.kind().input() == AggregateKind.Input.VALUE)
                .map(plan -> plan.input().text());
        Stream<String> derived = fields.stream()
                .filter(field -> field.column().name().equals(column))
                .flatMap(field -> namesIn(field.formula().text()));
        return aggregated.anyMatch(this::isReadBy)
                || derived.anyMatch(other -> isReadBy(other) || (!other.equals(column) && showsIn(other)));
    }

    /** Whether an expression over an event names the identity, or a field that it comes from. */
    public boolean isReadBy(String expression) {
        return isReadBy(expression, StandardField.USER_ID) || isReadBy(expression, StandardField.ANONYMOUS_ID);
    }

    public boolean isReadBy(String expression, StandardField id) {
        return namesIn(expression)
                .anyMatch(name -> input.namesOf(id).stream()
                        .anyMatch(source -> (source + ".").startsWith(name + ".") || name.startsWith(source + ".")));
    }

    private static Stream<String> namesIn(String expression) {
        return NAME.matcher(QUOTED.matcher(expression).replaceAll("")).results().map(MatchResult::group);
    }
}
