package io.sessionizer.launcher;

import static com.google.common.collect.MoreCollectors.onlyElement;
import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sessionizer.testparts.Bicep;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** An environment of bicep/, compiled. */
record Template(JsonNode json, ObjectNode parameters, List<String> diagnostics) {
    static final Path SOURCES = Cli.ROOT.resolve("bicep");
    static final Map<String, String> RELEASE = Map.of("imageTag", "1", "clientId", ArmFunctions.guid("client"));

    /** Compiles a copy that has this config, as the deploy script does. */
    static Template compile(String environment, String config, Path folder) throws IOException {
        Path copy = Files.createTempDirectory(folder, environment);
        try (Stream<Path> files = Files.walk(SOURCES)) {
            for (Path file : files.toList()) {
                Files.copy(file, copy.resolve(SOURCES.relativize(file)), StandardCopyOption.REPLACE_EXISTING);
            }
        }
        Files.writeString(copy.resolve("config.yaml"), config);
        List<String> lines = Bicep.run(
                        copy.resolve("log"),
                        "build-params",
                        copy.resolve(environment + ".bicepparam").toString(),
                        "--stdout")
                .lines()
                .toList();
        JsonNode built = Cli.JSON.readTree(
                lines.stream().filter(line -> line.startsWith("{")).collect(onlyElement()));
        return new Template(
                Cli.JSON.readTree(built.get("templateJson").asText()),
                Cli.JSON.readTree(built.get("parametersJson").asText()).withObject("/parameters"),
                lines.stream()
                        .filter(line -> !line.startsWith("{") && !line.isBlank())
                        .toList());
    }

    Template with(String parameter, Object value) {
        ObjectNode changed = parameters.deepCopy();
        changed.putObject(parameter).set("value", ArmFunctions.json(value));
        return new Template(json, changed, diagnostics);
    }

    Resources deploy() {
        return new Resources(new ArmDeployment(json, parameters).resources().toList());
    }

    record Resources(List<JsonNode> all) {
        /** By the last part of the type's name. */
        Stream<JsonNode> ofType(String type) {
            return all.stream()
                    .filter(resource -> lastPart(resource.get("type")).equals(type));
        }

        /** Without those of their parents. */
        List<String> names(String type) {
            return ofType(type).map(resource -> lastPart(resource.get("name"))).toList();
        }

        /** The app or job that runs this command. */
        App app(String command) {
            return Stream.concat(ofType("containerApps"), ofType("jobs"))
                    .map(App::new)
                    .filter(app -> app.arguments().get(0).equals(command))
                    .collect(onlyElement());
        }
    }

    record App(JsonNode resource) {
        JsonNode at(String pointer) {
            return resource.requiredAt("/properties" + pointer);
        }

        JsonNode container() {
            return at("/template/containers/0");
        }

        List<String> arguments() {
            return container().get("args").valueStream().map(JsonNode::asText).toList();
        }

        Map<String, String> variables() {
            return container()
                    .get("env")
                    .valueStream()
                    .collect(toMap(
                            variable -> variable.get("name").asText(),
                            variable -> variable.get("value").textValue()));
        }
    }

    static String lastPart(JsonNode path) {
        return path.asText().substring(path.asText().lastIndexOf('/') + 1);
    }
}
