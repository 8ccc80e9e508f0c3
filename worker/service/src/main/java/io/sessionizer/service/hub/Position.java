package io.sessionizer.service.hub;

/** A message's place in its partition. Sequence numbers are compared; the offset is only handed back to the hub. */
public record Position(long sequence, String offset) {
    public static final Position BEFORE_ALL = new Position(-1, "");
}
