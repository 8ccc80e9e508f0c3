package io.sessionizer.service.erased;

import io.sessionizer.history.Span;
import io.sessionizer.windows.bytes.ByteReader;
import io.sessionizer.windows.bytes.ByteWriter;

/** Whose data must go, and of which time. In a tombstone, {@code id} is a keyed hash. */
@SuppressWarnings("EnumOrdinal")
public record Mark(Kind kind, String id, Span span) {
    /** The order is part of the stored format. */
    public enum Kind {
        USER,
        /** An anonymous id's own sessions. Those of users who signed in there are the users'. */
        DEVICE,
        /** A device's anonymous events while they belonged to an erased user. */
        VISIT
    }

    public void write(ByteWriter out) {
        out.unsigned(kind.ordinal());
        out.text(id);
        out.signed(span.from());
        out.signed(span.until());
    }

    public static Mark read(ByteReader in) {
        return new Mark(Kind.values()[in.count()], in.text(), new Span(in.signed(), in.signed()));
    }

    @Override
    public String toString() {
        return kind + " " + span; // The id must not reach a log.
    }
}
