package io.sessionizer.api.request;

/** The session that was asked for is now part of another. */
public final class MergedAwayException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final String survivor;

    public MergedAwayException(String survivor) {
        super(survivor, null, false, false);
        this.survivor = survivor;
    }

    public String survivor() {
        return survivor;
    }
}
