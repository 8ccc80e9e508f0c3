package io.sessionizer.api.request;

import org.jspecify.annotations.Nullable;

/** A request that cannot be answered, with the HTTP status and the words to say so. */
public final class ApiException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int status;
    private final @Nullable String parameter;

    public ApiException(int status, @Nullable String parameter, String detail) {
        super(detail, null, false, false);
        this.status = status;
        this.parameter = parameter;
    }

    public static ApiException bad(String parameter, String detail) {
        return new ApiException(400, parameter, parameter + ": " + detail);
    }

    public int status() {
        return status;
    }

    public @Nullable String parameter() {
        return parameter;
    }
}
