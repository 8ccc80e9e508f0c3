package io.sessionizer.api.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import io.javalin.http.ContentType;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpStatus;
import org.apache.iceberg.rest.RESTResponse;
import org.apache.iceberg.rest.RESTSerializers;
import org.apache.iceberg.rest.responses.ErrorResponse;
import org.apache.iceberg.rest.responses.ErrorResponseParser;

/** Sends answers and errors in the forms that Iceberg's clients read. */
public final class CatalogReplies {
    /** Set up as Iceberg's own, which is not public. */
    private static final ObjectMapper MAPPER = new ObjectMapper()
            .setVisibility(PropertyAccessor.FIELD, Visibility.ANY)
            .setPropertyNamingStrategy(PropertyNamingStrategies.KEBAB_CASE);

    static {
        RESTSerializers.registerAll(MAPPER);
    }

    private CatalogReplies() {}

    static void answer(Context response, RESTResponse answer) throws JsonProcessingException {
        if (response.method().equals(HandlerType.HEAD)) {
            response.status(HttpStatus.NO_CONTENT);
        } else {
            response.contentType(ContentType.APPLICATION_JSON).result(MAPPER.writeValueAsBytes(answer));
        }
    }

    /** For an error that clients know by its status alone. */
    public static void error(Context response, int status, String message) {
        error(response, status, HttpStatus.forStatus(status).getMessage().replace(" ", "") + "Exception", message);
    }

    static void error(Context response, int status, String type, String message) {
        ErrorResponse error = ErrorResponse.builder()
                .responseCode(status)
                .withType(type)
                .withMessage(message)
                .build();
        response.status(status)
                .contentType(ContentType.APPLICATION_JSON)
                .result(ErrorResponseParser.toJson(error).getBytes(UTF_8));
    }
}
