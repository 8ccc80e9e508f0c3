package io.sessionizer.api.auth;

import io.sessionizer.api.request.ApiException;
import java.time.Instant;
import java.util.Set;

/** What a request may do, and until when. */
public record Caller(Set<Role> roles, Instant expires) {
    public boolean has(Role wanted) {
        return roles.stream().anyMatch(role -> role.covers(wanted));
    }

    public void require(Role wanted) {
        if (!has(wanted)) {
            throw new ApiException(
                    403, null, "This needs the app role %s, which the token lacks.".formatted(wanted.value()));
        }
    }
}
