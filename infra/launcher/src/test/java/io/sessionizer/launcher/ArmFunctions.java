package io.sessionizer.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Preconditions;
import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Those of ARM's functions that our templates use and that depend on their arguments alone. */
final class ArmFunctions {
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{(\\d+)}");

    private ArmFunctions() {}

    static JsonNode apply(String function, List<JsonNode> all) {
        JsonNode first = all.isEmpty() ? NullNode.instance : all.get(0);
        JsonNode second = all.size() < 2 ? NullNode.instance : all.get(1);
        return json(
                switch (function) {
                    case ArmExpression.MEMBER ->
                        second.isInt() ? first.required(second.asInt()) : first.required(second.asText());
                    case "tryGet" -> {
                        Preconditions.checkArgument(first.isNull() || first.isObject(), "%s has no properties", first);
                        yield first.get(second.asText());
                    }
                    case "null" -> null;
                    case "true", "false" -> Boolean.valueOf(function);
                    case "not" -> !first.booleanValue();
                    case "and" -> all.stream().allMatch(JsonNode::booleanValue);
                    case "or" -> all.stream().anyMatch(JsonNode::booleanValue);
                    case "equals" -> first.equals(second);
                    case "coalesce" ->
                        all.stream()
                                .filter(value -> !value.isNull())
                                .findFirst()
                                .orElse(null);
                    case "mul" -> first.asInt() * second.asInt();
                    case "empty" -> first.isTextual() ? first.asText().isEmpty() : first.isEmpty();
                    case "length" -> first.size();
                    case "last" -> first.required(first.size() - 1);
                    case "skip" ->
                        first.isTextual()
                                ? first.asText().substring(second.asInt())
                                : first.valueStream().skip(second.asInt());
                    case "createArray" -> all;
                    case "concat" -> all.stream().flatMap(JsonNode::valueStream);
                    case "flatten" -> first.valueStream().flatMap(JsonNode::valueStream);
                    case "union" ->
                        first.isArray()
                                ? all.stream().flatMap(JsonNode::valueStream).distinct()
                                : all.stream()
                                        .map(ObjectNode.class::cast)
                                        .reduce(Cli.JSON.createObjectNode(), ObjectNode::setAll);
                    case "createObject" -> {
                        ObjectNode object = Cli.JSON.createObjectNode();
                        Lists.partition(all, 2)
                                .forEach(pair -> object.set(pair.get(0).asText(), pair.get(1)));
                        yield object;
                    }
                    case "items" ->
                        first.propertyStream()
                                .sorted(Comparator.comparing(Map.Entry::getKey))
                                .map(entry -> Map.of("key", entry.getKey(), "value", entry.getValue()));
                    case "string" -> first.isTextual() ? first : first.toString();
                    case "format" ->
                        PLACEHOLDER
                                .matcher(first.asText())
                                .replaceAll(
                                        place -> Matcher.quoteReplacement(all.get(Integer.parseInt(place.group(1)) + 1)
                                                .asText()));
                    case "toLower" -> first.textValue().toLowerCase(Locale.ROOT);
                    case "startsWith" -> first.asText().startsWith(second.asText());
                    case "replace" ->
                        first.asText().replace(second.asText(), all.get(2).asText());
                    case "split" -> Splitter.on(second.asText()).splitToList(first.asText());
                    case "join" -> first.valueStream().map(JsonNode::asText).collect(joining(second.asText()));
                    case "guid" -> guid(all);
                    case "uniqueString" -> guid(all).replace("-", "").substring(0, 13);
                    case "cidrSubnet" -> all.toString();
                    default -> throw new IllegalArgumentException("The tests lack ARM's function " + function);
                });
    }

    static JsonNode json(Object value) {
        return Cli.JSON.valueToTree(value instanceof Stream<?> stream ? stream.toList() : value);
    }

    static String guid(Object seed) {
        return UUID.nameUUIDFromBytes(seed.toString().getBytes(UTF_8)).toString();
    }
}
