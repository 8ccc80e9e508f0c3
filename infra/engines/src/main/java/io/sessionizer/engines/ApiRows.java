package io.sessionizer.engines;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Preconditions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** What the API says of history. {@code joined} pairs each event's {@code message_id} with its session's id. */
record ApiRows(List<JsonNode> sessions, List<JsonNode> events, List<JsonNode> joined) {
    static ApiRows of(Dev dev) throws IOException {
        ApiRows rows = new ApiRows(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        for (JsonNode session : dev.get("/v1/sessions?status=final&limit=10000").path("data")) {
            rows.sessions.add(((ObjectNode) session).without("status"));
            String id = session.path("session_id").asText();
            JsonNode events =
                    dev.get("/v1/sessions/" + id + "/events?limit=10000").path("data");
            Preconditions.checkState(
                    events.size() == session.path("event_count").asInt(),
                    "The API has %s events for %s",
                    events.size(),
                    session);
            for (JsonNode event : events) {
                rows.events.add(event);
                rows.joined.add(
                        Rows.JSON.createObjectNode().put("session_id", id).set("message_id", event.path("message_id")));
            }
        }
        return rows;
    }

    long merges() {
        return sessions.stream()
                .mapToLong(session -> session.path("merged_ids").size())
                .sum();
    }
}
