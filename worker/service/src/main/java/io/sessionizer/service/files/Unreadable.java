package io.sessionizer.service.files;

/** A row that cannot be turned into JSON. The message gives the cause and the fix. */
final class Unreadable extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final String reason;

    Unreadable(String reason) {
        super(reason, null, false, false);
        this.reason = reason;
    }

    String reason() {
        return reason;
    }
}
