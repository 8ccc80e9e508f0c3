package io.sessionizer.service.files;

import io.sessionizer.service.event.MessageSplitter;
import io.sessionizer.service.event.Slice;
import java.util.function.ToLongFunction;

/** Passes a piece's events to a sink, and knows the line of the one being passed. */
final class Events {
    private final Chunk.Sink sink;
    private ToLongFunction<Slice> lines = event -> 0;

    Events(Chunk.Sink sink) {
        this.sink = sink;
    }

    void event(Slice json, ToLongFunction<Slice> lines) {
        this.lines = lines;
        if (!sink.take(json)) {
            sink.reject(json);
        }
    }

    /** Any number of events, in any form that a hub message may have. */
    void message(Slice json, ToLongFunction<Slice> lines) {
        this.lines = lines;
        MessageSplitter.split(json, sink);
    }

    void unreadable(long line, String cause) {
        sink.unreadable(line, cause);
    }

    long lineOf(Slice event) {
        return lines.applyAsLong(event);
    }
}
