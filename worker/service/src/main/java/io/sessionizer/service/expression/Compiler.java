package io.sessionizer.service.expression;

import static java.util.Objects.requireNonNullElse;

import dev.cel.common.ast.CelConstant;
import dev.cel.common.ast.CelExpr;
import io.sessionizer.windows.row.ColumnType;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns CEL into closures once, so that a path is an array read and a comparison is one call. */
public final class Compiler {
    private final Scope scope;
    private final Calls calls;
    /** The variables of the enclosing macros, whose values are at the end of the slots, innermost last. */
    private final List<String> locals = new ArrayList<>();

    private Compiler(Scope scope, ZoneId zone) {
        this.scope = scope;
        this.calls = new Calls(new Operators(zone));
    }

    public static Typed compile(String text, Scope scope, ZoneId zone) {
        return new Compiler(scope, zone).compile(Syntax.parse(text));
    }

    /** The field that the text names, if it is nothing more than that. */
    public static Optional<List<String>> pathIn(String text) {
        try {
            return Optional.ofNullable(pathOf(Syntax.parse(text)));
        } catch (ExpressionException e) {
            return Optional.empty();
        }
    }

    private Typed compile(CelExpr tree) {
        List<String> path = pathOf(tree);
        if (path != null && !locals.contains(path.get(0))) {
            return scope.resolve(path);
        }
        return switch (tree.getKind()) {
            case CONSTANT -> constant(tree.constant());
            case IDENT -> local(tree.ident().name());
            case SELECT -> select(tree.select());
            case CALL -> call(tree.call());
            case LIST -> list(tree.list());
            case MAP -> map(tree.map());
            case COMPREHENSION -> macro(tree.comprehension());
            default -> throw new ExpressionException("protocol buffer messages cannot be used here");
        };
    }

    /** An expression that names no field. */
    public static Typed constantOf(CelExpr tree, ZoneId zone) {
        Scope nothing = path -> {
            throw new ExpressionException("only a constant can stand here, not " + String.join(".", path));
        };
        return new Compiler(nothing, zone).compile(tree);
    }

    public static @Nullable List<String> pathOf(CelExpr tree) {
        return switch (tree.getKind()) {
            case IDENT -> List.of(tree.ident().name());
            case SELECT ->
                tree.select().testOnly()
                        ? null
                        : extend(tree.select().operand(), tree.select().field());
            case CALL -> {
                List<CelExpr> arguments = tree.call().args();
                boolean byName = tree.call().function().equals("_[_]")
                        && arguments.get(1).getKind() == CelExpr.ExprKind.Kind.CONSTANT
                        && arguments.get(1).constant().getKind() == CelConstant.Kind.STRING_VALUE;
                yield byName
                        ? extend(arguments.get(0), arguments.get(1).constant().stringValue())
                        : null;
            }
            default -> null;
        };
    }

    private static @Nullable List<String> extend(CelExpr parent, String field) {
        List<String> path = pathOf(parent);
        return path == null
                ? null
                : Stream.concat(path.stream().filter(name -> !name.equals(Syntax.ROOT)), Stream.of(field))
                        .toList();
    }

    private static Typed constant(CelConstant constant) {
        return switch (constant.getKind()) {
            case NULL_VALUE -> Constant.of(null, null);
            case BOOLEAN_VALUE -> Constant.of(ColumnType.BOOLEAN, constant.booleanValue());
            case INT64_VALUE -> Constant.of(ColumnType.INTEGER, constant.int64Value());
            case DOUBLE_VALUE ->
                Constant.of(
                        ColumnType.NUMBER,
                        new BigDecimal(Double.toString(Math.min(constant.doubleValue(), Double.MAX_VALUE))));
            case STRING_VALUE -> Constant.of(ColumnType.TEXT, constant.stringValue());
            default -> throw new ExpressionException("bytes and unsigned numbers cannot be used here");
        };
    }

    private Typed local(String name) {
        int fromEnd = locals.size() - locals.lastIndexOf(name);
        return Typed.of(null, slots -> slots[slots.length - fromEnd]);
    }

    private Typed select(CelExpr.CelSelect select) {
        if (select.testOnly()) {
            Expression field = compile(CelExpr.ofSelect(0, select.operand(), select.field(), false))
                    .expression();
            return Typed.of(ColumnType.BOOLEAN, slots -> field.evaluate(slots) != null);
        }
        Expression parent = compile(select.operand()).expression();
        return Typed.of(null, slots -> Operators.index(parent.evaluate(slots), select.field()));
    }

    private Typed call(CelExpr.CelCall call) {
        List<Typed> arguments = Stream.concat(call.target().stream(), call.args().stream())
                .map(this::compile)
                .toList();
        return Constant.fold(calls.compile(call.function(), call.target().isPresent(), arguments), arguments);
    }

    private Typed list(CelExpr.CelList list) {
        List<Typed> elements = list.elements().stream().map(this::compile).toList();
        Expression all = slots -> elements.stream()
                .map(element -> element.expression().evaluate(slots))
                .toList();
        return Constant.fold(new Typed(all, Calls.commonType(elements), true), elements);
    }

    private Typed map(CelExpr.CelMap map) {
        List<Typed> parts = map.entries().stream()
                .flatMap(entry -> Stream.of(entry.key(), entry.value()))
                .map(this::compile)
                .toList();
        Expression all = slots -> {
            Map<String, @Nullable Object> entries = new LinkedHashMap<>();
            for (int i = 0; i < parts.size(); i += 2) {
                entries.put(
                        Values.toText(
                                requireNonNullElse(parts.get(i).expression().evaluate(slots), "null")),
                        parts.get(i + 1).expression().evaluate(slots));
            }
            return entries;
        };
        return Constant.fold(Typed.of(null, all), parts);
    }

    /** {@code exists}, {@code all}, {@code map} and {@code filter}, which the parser has turned into folds. */
    private Typed macro(CelExpr.CelComprehension fold) {
        Expression range = compile(fold.iterRange()).expression();
        Typed start = compile(fold.accuInit());
        locals.addAll(List.of(fold.accuVar(), fold.iterVar()));
        Expression goesOn = compile(fold.loopCondition()).expression();
        Expression step = compile(fold.loopStep()).expression();
        Expression result = compile(fold.result()).expression();
        locals.subList(locals.size() - 2, locals.size()).clear();
        Expression all = slots -> {
            Object source = range.evaluate(slots);
            if (source == null) {
                return null;
            }
            @Nullable Object[] inner = Arrays.copyOf(slots, slots.length + 2);
            inner[slots.length] = start.expression().evaluate(slots);
            for (Iterator<?> items = Values.toItems(source).iterator(); items.hasNext() && goesOn.holds(inner); ) {
                inner[slots.length + 1] = items.next();
                inner[slots.length] = step.evaluate(inner);
            }
            return result.evaluate(inner);
        };
        return new Typed(all, start.list() ? null : ColumnType.BOOLEAN, start.list());
    }
}
