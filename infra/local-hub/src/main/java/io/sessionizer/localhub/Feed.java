package io.sessionizer.localhub;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Where the messages that a client receives on a link come from. */
interface Feed {
    /** The next encoded message, valid until the next call, or null if there is none yet. */
    @Nullable
    ByteBuffer poll();

    void close();
}
