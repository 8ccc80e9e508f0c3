package io.sessionizer.localhub;

import java.nio.ByteBuffer;

/** Where the messages that a client sends on a link go. */
interface Sink {
    /** Takes one whole message, whose bytes are valid only during the call, or throws a {@link Refusal}. */
    void accept(int messageFormat, ByteBuffer message);
}
