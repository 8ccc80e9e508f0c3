package io.sessionizer.launcher;

import static io.sessionizer.launcher.ArmFunctions.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Preconditions;
import com.google.common.base.Splitter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Works out the resources that a compiled template would make, in a cloud whose every address ends in .invalid. */
final class ArmDeployment {
    static final String GROUP_ID = "/subscriptions/ours/resourceGroups/ours";
    static final String HUB_DOMAIN = "servicebus.cloud.invalid";
    private static final String MODULE = "Microsoft.Resources/deployments";

    private final JsonNode template;
    private final JsonNode parameters;
    private final Map<JsonNode, ArmDeployment> modules = new HashMap<>();

    /** Each parameter is an object with a {@code value}. */
    ArmDeployment(JsonNode template, JsonNode parameters) {
        this.template = template;
        this.parameters = parameters;
        template.path("parameters")
                .propertyStream()
                .filter(declared -> declared.getValue().has("minLength"))
                .forEach(declared -> Preconditions.checkArgument(
                        parameter(declared.getKey()).asText().length()
                                >= declared.getValue().get("minLength").asInt(),
                        "%s is too short",
                        declared.getKey()));
    }

    /** Those of its modules too, with every expression replaced by its value. */
    Stream<JsonNode> resources() {
        return template.path("resources")
                .valueStream()
                .filter(resource -> !resource.has("existing"))
                .flatMap(resource -> copies(resource.path("copy"), Map.of())
                        .filter(locals -> isWanted(resource, locals))
                        .flatMap(locals -> isModule(resource)
                                ? module(resource, locals).resources()
                                : Stream.of(
                                        resolve(resource.<ObjectNode>deepCopy().without("copy"), locals))));
    }

    JsonNode outputs() {
        ObjectNode outputs = Cli.JSON.createObjectNode();
        template.path("outputs")
                .forEachEntry((name, output) -> outputs.putObject(name)
                        .set(
                                "value",
                                output.has("copy")
                                        ? loop(output.get("copy"), Map.of())
                                        : resolve(output.get("value"), Map.of())));
        return outputs;
    }

    private static boolean isModule(JsonNode resource) {
        return resource.get("type").asText().equals(MODULE);
    }

    private boolean isWanted(JsonNode resource, Map<String, JsonNode> locals) {
        return !resource.has("condition")
                || resolve(resource.get("condition"), locals).booleanValue();
    }

    private ArmDeployment module(JsonNode resource, Map<String, JsonNode> locals) {
        JsonNode name = resolve(resource.get("name"), locals);
        if (!modules.containsKey(name)) {
            modules.put(
                    name,
                    new ArmDeployment(
                            resource.at("/properties/template"),
                            resolve(resource.at("/properties/parameters"), locals)));
        }
        return modules.get(name);
    }

    /** The local values of each round of a loop; with no loop, there is one round. */
    private Stream<Map<String, JsonNode>> copies(JsonNode copy, Map<String, JsonNode> locals) {
        return copy.isMissingNode()
                ? Stream.of(locals)
                : IntStream.range(0, resolve(copy.get("count"), locals).asInt())
                        .mapToObj(index -> with(locals, "copyIndex", json(index)));
    }

    private JsonNode loop(JsonNode copy, Map<String, JsonNode> locals) {
        return json(copies(copy, locals).map(round -> resolve(copy.get("input"), round)));
    }

    private static Map<String, JsonNode> with(Map<String, JsonNode> locals, String name, JsonNode value) {
        Map<String, JsonNode> more = new HashMap<>(locals);
        more.put(name, value);
        return more;
    }

    private JsonNode resolve(JsonNode node, Map<String, JsonNode> locals) {
        if (node.isTextual()) {
            return evaluate(ArmExpression.of(node.asText()), locals);
        }
        if (node.isArray()) {
            return json(node.valueStream().map(element -> resolve(element, locals)));
        }
        if (!node.isObject()) {
            return node;
        }
        ObjectNode resolved = Cli.JSON.createObjectNode();
        node.forEachEntry((key, value) -> {
            if (key.equals("copy")) {
                value.forEach(copy -> resolved.set(copy.get("name").asText(), loop(copy, locals)));
            } else {
                resolved.set(evaluate(ArmExpression.of(key), locals).asText(), resolve(value, locals));
            }
        });
        return resolved;
    }

    private JsonNode evaluate(ArmExpression expression, Map<String, JsonNode> locals) {
        if (!(expression instanceof ArmExpression.Call call)) {
            return ((ArmExpression.Literal) expression).value();
        }
        List<ArmExpression> arguments = call.arguments();
        return switch (call.function()) {
            case "if" ->
                evaluate(arguments.get(evaluate(arguments.get(0), locals).booleanValue() ? 1 : 2), locals);
            case "map" ->
                json(evaluate(arguments.get(0), locals)
                        .valueStream()
                        .map(element -> invoke(arguments.get(1), element, locals)));
            case "filter" ->
                json(evaluate(arguments.get(0), locals)
                        .valueStream()
                        .filter(element ->
                                invoke(arguments.get(1), element, locals).booleanValue()));
            default ->
                apply(
                        call.function(),
                        arguments.stream()
                                .map(argument -> evaluate(argument, locals))
                                .toList(),
                        locals);
        };
    }

    private JsonNode invoke(ArmExpression lambda, JsonNode element, Map<String, JsonNode> locals) {
        List<ArmExpression> parts = ((ArmExpression.Call) lambda).arguments();
        return evaluate(
                parts.get(1), with(locals, evaluate(parts.get(0), locals).asText(), element));
    }

    private JsonNode apply(String function, List<JsonNode> arguments, Map<String, JsonNode> locals) {
        String name = arguments.isEmpty() ? "" : arguments.get(0).asText();
        return switch (function) {
            case "parameters" -> parameter(name);
            case "variables" -> resolve(template.get("variables").required(name), Map.of());
            case "lambdaVariables" -> locals.get(name);
            case "copyIndex" -> locals.get("copyIndex");
            case "reference" -> reference(name);
            case "resourceId", "subscriptionResourceId" -> json(id(name, arguments.subList(1, arguments.size())));
            case "resourceGroup" -> json(Map.of("id", GROUP_ID, "location", "region"));
            case "tenant" -> json(Map.of("tenantId", ArmFunctions.guid("tenant")));
            case "environment" ->
                json(Map.of(
                        "name", "InvalidCloud",
                        "authentication", Map.of("loginEndpoint", "https://login.cloud.invalid/"),
                        "suffixes", Map.of("storage", "core.cloud.invalid", "acrLoginServer", ".cr.cloud.invalid")));
            default -> ArmFunctions.apply(function, arguments);
        };
    }

    private JsonNode parameter(String name) {
        JsonNode declared = template.get("parameters").required(name);
        if (parameters.has(name)) {
            return parameters.get(name).get("value");
        }
        return declared.has("nullable") ? NullNode.instance : resolve(declared.required("defaultValue"), Map.of());
    }

    private static String id(String type, List<JsonNode> names) {
        List<String> types = Splitter.on('/').splitToList(type);
        StringBuilder id = new StringBuilder(GROUP_ID + "/providers/" + types.get(0));
        IntStream.range(0, names.size())
                .forEach(level -> id.append('/')
                        .append(types.get(level + 1))
                        .append('/')
                        .append(names.get(level).asText()));
        return id.toString();
    }

    /** By a symbolic name, or by an id. */
    private JsonNode reference(String target) {
        JsonNode resource = template.get("resources").path(target);
        if (resource.isMissingNode()) {
            return assignedTo(target.substring(target.lastIndexOf('/') + 1));
        }
        Preconditions.checkState(isWanted(resource, Map.of()), "%s is read, but not deployed", target);
        return isModule(resource)
                ? json(Map.of("outputs", module(resource, Map.of()).outputs()))
                : assignedTo(resolve(resource.get("name"), Map.of()).asText());
    }

    /** The properties that Azure fills in, for resources of every type. The compiler checks which type has which. */
    private static JsonNode assignedTo(String name) {
        return json(Map.of(
                "clientId", "client-of-" + name,
                "principalId", name,
                "loginServer", name + ".cr.cloud.invalid",
                "serviceBusEndpoint", "https://" + name + "." + HUB_DOMAIN + ":443/",
                "hostName", name + ".region.redis.cloud.invalid",
                "documentEndpoint", "https://" + name + ".documents.cloud.invalid:443/",
                "defaultDomain", "apps.cloud.invalid",
                "primaryEndpoints",
                        Map.of(
                                "blob", "https://" + name + ".blob.core.cloud.invalid/",
                                "table", "https://" + name + ".table.core.cloud.invalid/")));
    }
}
