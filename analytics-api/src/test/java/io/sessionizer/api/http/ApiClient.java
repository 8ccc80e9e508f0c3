package io.sessionizer.api.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.InputFormat;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.URL;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Locale;
import java.util.Map;

/** Calls a server, and holds every response to the OpenAPI document. */
record ApiClient(ApiServer server) {
    private static final String DOCUMENT = "classpath:io/sessionizer/api/http/openapi.json";
    private static final SchemaRegistry SCHEMAS = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12);
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    static final JsonNode OPEN_API = parse(ApiServer.class.getResource("openapi.json"));

    record Reply(int status, HttpHeaders headers, String body) {
        JsonNode json() throws IOException {
            return Json.MAPPER.readTree(body);
        }

        String header(String name) {
            return headers.firstValue(name).orElse(null);
        }
    }

    private static JsonNode parse(URL resource) {
        try (InputStream in = resource.openStream()) {
            return Json.MAPPER.readTree(in);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Reply get(String path, String... headers) throws Exception {
        return call("GET", path, HttpRequest.BodyPublishers.noBody(), headers);
    }

    Reply post(String path, String body, String... headers) throws Exception {
        return call("POST", path, HttpRequest.BodyPublishers.ofString(body), headers);
    }

    /** An event stream's body is left out. */
    Reply call(String method, String path, HttpRequest.BodyPublisher body, String... headers) throws Exception {
        HttpResponse<InputStream> response = open(method, path, body, headers);
        String type = response.headers().firstValue("Content-Type").orElse("").replaceFirst(";.*", "");
        try (InputStream in = response.body()) {
            Reply reply = new Reply(
                    response.statusCode(),
                    response.headers(),
                    type.equals("text/event-stream") ? "" : new String(in.readAllBytes(), UTF_8));
            check(method, response.uri().getRawPath(), type, reply);
            return reply;
        }
    }

    HttpResponse<InputStream> open(String method, String path, HttpRequest.BodyPublisher body, String... headers)
            throws Exception {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(URI.create(server.url() + path)).method(method, body);
        return HTTP.send(
                (headers.length == 0 ? request : request.headers(headers)).build(),
                HttpResponse.BodyHandlers.ofInputStream());
    }

    /** For what Java's client will not send. */
    String raw(String target, String host) throws IOException {
        try (Socket socket = new Socket(
                InetAddress.getLoopbackAddress(), URI.create(server.url()).getPort())) {
            socket.getOutputStream()
                    .write("GET %s HTTP/1.1\r\nHost: %s\r\nConnection: close\r\n\r\n"
                            .formatted(target, host)
                            .getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }

    private static void check(String method, String path, String type, Reply reply) {
        String responses = OPEN_API.get("paths")
                .propertyStream()
                .map(Map.Entry::getKey)
                .filter(route -> path.matches(route.replaceAll("\\{\\w+}", "[^/]+")))
                .map(route ->
                        "/paths/%s/%s/responses".formatted(route.replace("/", "~1"), method.toLowerCase(Locale.ROOT)))
                .filter(pointer -> !OPEN_API.at(pointer).isMissingNode())
                .findFirst()
                .orElse(null);
        if (responses == null && reply.status() < 400) {
            return; // A file of the dashboard.
        }
        String response = responses == null
                ? "/components/responses/Problem"
                : responses + "/"
                        + (OPEN_API.at(responses).has("" + reply.status())
                                ? reply.status()
                                : reply.status() / 100 + "XX");
        String schema =
                OPEN_API.at(response).path("$ref").asText("#" + response).substring(1) + "/content/"
                        + type.replace("/", "~1") + "/schema";
        assertThat(OPEN_API.at(schema).isObject())
                .as("%s is documented, for %s", schema, reply)
                .isTrue();
        if (type.endsWith("json")) {
            assertThat(SCHEMAS.getSchema(SchemaLocation.of(DOCUMENT + "#" + schema))
                            .validate(reply.body(), InputFormat.JSON))
                    .as(reply.body())
                    .isEmpty();
        }
    }
}
