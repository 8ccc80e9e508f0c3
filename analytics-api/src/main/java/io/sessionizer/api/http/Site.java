package io.sessionizer.api.http;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.javalin.config.JavalinConfig;
import io.sessionizer.api.auth.Entra;
import java.util.Optional;

/** What a browser loads before anyone has signed in. None of it is data. */
final class Site {
    private static final String POLICY = "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none';"
            + " form-action 'self'; frame-ancestors 'none'; connect-src 'self'";

    private Site() {}

    static void install(JavalinConfig config, Optional<Entra> signIn) {
        String policy = POLICY + signIn.map(entra -> " " + entra.authority()).orElse("");
        config.routes.before(response -> response.header("Content-Security-Policy", policy)
                .header("Cross-Origin-Resource-Policy", "same-origin")
                .header("Referrer-Policy", "same-origin")
                .header("X-Content-Type-Options", "nosniff"));
        config.staticFiles.add("/dashboard");
        config.staticFiles.enableWebjars();

        ObjectNode settings = Json.MAPPER.createObjectNode().put("enabled", signIn.isPresent());
        signIn.ifPresent(entra -> settings.put("authorize_url", entra.authorizeUrl())
                .put("token_url", entra.tokenUrl())
                .put("client_id", entra.clientId())
                .put("scope", entra.scope()));
        config.routes.get("/auth.json", response -> response.json(settings.toString()));
        config.routes.get(
                "/openapi.json",
                response -> response.contentType("application/json")
                        .result(requireNonNull(Site.class.getResourceAsStream("openapi.json"))));
    }
}
