package io.sessionizer.api.catalog;

import com.google.common.collect.ImmutableMap;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import io.javalin.http.HandlerType;
import io.sessionizer.api.auth.Access;
import io.sessionizer.api.auth.Role;
import io.sessionizer.api.request.ApiException;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.rest.Endpoint;
import org.apache.iceberg.rest.RESTResponse;
import org.apache.iceberg.rest.responses.ConfigResponse;

/** The reading half of Iceberg's REST protocol, under {@code /iceberg}. */
public final class CatalogRoutes {
    private static final String ROOT = "/iceberg";
    private static final Set<HandlerType> READS = Set.of(HandlerType.GET, HandlerType.HEAD);

    private interface Question extends BiFunction<HistoryCatalog, Context, RESTResponse> {}

    /** Clients are told of these, and so ask for nothing else. */
    private static final ImmutableMap<Endpoint, Question> SERVED = ImmutableMap.of(
            Endpoint.V1_LIST_NAMESPACES, (catalog, http) -> catalog.namespaces(http.queryParam("parent")),
            Endpoint.V1_LOAD_NAMESPACE, CatalogRoutes::namespace,
            Endpoint.V1_NAMESPACE_EXISTS, CatalogRoutes::namespace,
            Endpoint.V1_LIST_TABLES, (catalog, http) -> catalog.tables(http.pathParam("namespace")),
            Endpoint.V1_LOAD_TABLE, CatalogRoutes::table,
            Endpoint.V1_TABLE_EXISTS, CatalogRoutes::table);

    private final Access access;
    private final Supplier<HistoryCatalog> catalog;

    public CatalogRoutes(Access access, Supplier<HistoryCatalog> catalog) {
        this.access = access;
        this.catalog = catalog;
    }

    /** Whether the caller expects {@link CatalogReplies}. */
    public static boolean covers(Context request) {
        return request.path().startsWith(ROOT + "/");
    }

    public void install(RoutesConfig routes) {
        ConfigResponse config = ConfigResponse.builder()
                .withEndpoints(List.copyOf(SERVED.keySet()))
                .build();
        routes.before(ROOT + "/*", this::admit);
        routes.get(ROOT + "/v1/config", http -> CatalogReplies.answer(http, config));
        SERVED.forEach((endpoint, question) -> routes.addHttpHandler(
                HandlerType.findOrCreate(endpoint.httpMethod()),
                ROOT + endpoint.path().replace("/{prefix}", ""),
                answering(question)));
    }

    private static RESTResponse namespace(HistoryCatalog catalog, Context http) {
        return catalog.namespace(http.pathParam("namespace"));
    }

    private static RESTResponse table(HistoryCatalog catalog, Context http) {
        return catalog.table(http.pathParam("namespace"), http.pathParam("table"));
    }

    private void admit(Context request) {
        request.header("Cache-Control", "no-store");
        access.admit(request).require(Role.CUSTOMERS);
        if (!READS.contains(request.method())) {
            throw new ApiException(403, null, "This catalog is read-only: only Sessionizer writes to its history.");
        }
    }

    private Handler answering(Question question) {
        return http -> {
            try {
                CatalogReplies.answer(http, question.apply(catalog.get(), http));
            } catch (NoSuchNamespaceException | NoSuchTableException e) {
                CatalogReplies.error(http, 404, e.getClass().getSimpleName(), String.valueOf(e.getMessage()));
            }
        };
    }
}
