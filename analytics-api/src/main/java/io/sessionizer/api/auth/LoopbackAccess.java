package io.sessionizer.api.auth;

import com.google.common.net.InetAddresses;
import io.javalin.http.Context;
import io.sessionizer.api.request.ApiException;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;

/** Open to every program on this machine, but not to another site's page in its browser. */
final class LoopbackAccess implements Access {
    private static final Caller ANYONE = new Caller(Set.of(Role.values()), Instant.MAX);
    /** Not {@code same-site}, which a page on another port of this machine is. */
    private static final Set<String> OWN_PAGE_OR_TYPED = Set.of("same-origin", "none");

    /** By its spelling alone: whoever owns a name can point it at this machine, and so share our origin. */
    static boolean isLoopback(String host) {
        return host.equalsIgnoreCase("localhost")
                || (InetAddresses.isUriInetAddress(host)
                        && InetAddresses.forUriString(host).isLoopbackAddress());
    }

    @Override
    public Caller admit(Context request) {
        if (!isLoopback(request.req().getServerName())) {
            throw new ApiException(
                    403, null, "Without Entra settings, the Host must be localhost or a loopback address.");
        }
        String origin = request.header("Origin");
        String site = request.header("Sec-Fetch-Site");
        if ((origin != null && !origin.equalsIgnoreCase("http://" + request.host()))
                || (site != null && !OWN_PAGE_OR_TYPED.contains(site))) {
            throw new ApiException(403, null, "Another site's page may not call this API.");
        }
        return ANYONE;
    }

    @Override
    public Optional<Entra> signIn() {
        return Optional.empty();
    }
}
