package io.sessionizer.api.auth;

/** The app roles of the API's registration in Entra. */
public enum Role {
    TOTALS("Totals.Read"),
    CUSTOMERS("Customers.Read"),
    INGEST("Events.Write"),
    ERASE("Customers.Erase");

    private final String value;

    Role(String value) {
        this.value = value;
    }

    /** As it stands in a token's {@code roles}. */
    public String value() {
        return value;
    }

    boolean covers(Role other) {
        return this == other || (this == CUSTOMERS && other == TOTALS);
    }
}
