package io.sessionizer.windows.stream;

import io.sessionizer.windows.Aggregate;
import io.sessionizer.windows.Codec;
import io.sessionizer.windows.Result;
import io.sessionizer.windows.bytes.ByteReader;
import io.sessionizer.windows.bytes.ByteWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a window holds while it is open ({@code A}), and the value that its results show ({@code V}).
 *
 * @param snapshot gives a value that later events leave alone
 */
record Contents<E, A, V>(
        Kind kind,
        Aggregate<E, A> aggregate,
        Function<A, V> snapshot,
        @Nullable Codec<A> codec) {
    enum Kind {
        EVENTS("events", "call eventCodec(...) before start()"),
        TOTAL("a total", "give one as the last argument of reduce(...) or aggregate(...)");

        final String description;
        final String howToGiveCodec;

        Kind(String description, String howToGiveCodec) {
            this.description = description;
            this.howToGiveCodec = howToGiveCodec;
        }
    }

    static <E, A> Contents<E, A, A> total(Aggregate<E, A> aggregate, @Nullable Codec<A> codec) {
        return new Contents<>(Kind.TOTAL, aggregate, total -> aggregate.merge(aggregate.empty(), total), codec);
    }

    static <E, V> Contents<E, List<E>, V> events(
            Comparator<E> byTime, Function<Stream<E>, V> finish, @Nullable Codec<E> codec) {
        return new Contents<>(
                Kind.EVENTS,
                new EventList<>(),
                events -> finish.apply(events.stream().sorted(byTime)),
                codec == null ? null : new ListCodec<>(codec));
    }

    WindowResult<V> show(Result<A> result) {
        return WindowResult.of(result, snapshot.apply(result.total()));
    }

    Codec<A> requiredCodec() {
        if (codec == null) {
            throw new IllegalStateException("saving or restoring windows of %s needs a codec; %s"
                    .formatted(kind.description, kind.howToGiveCodec));
        }
        return codec;
    }

    private record EventList<E>() implements Aggregate<E, List<E>> {
        @Override
        public List<E> empty() {
            return new ArrayList<>();
        }

        @Override
        public List<E> add(List<E> events, E event) {
            events.add(event);
            return events;
        }

        @Override
        public List<E> merge(List<E> events, List<E> others) {
            events.addAll(others);
            return events;
        }
    }

    private record ListCodec<E>(Codec<E> each) implements Codec<List<E>> {
        @Override
        public void write(List<E> events, ByteWriter out) {
            out.list(events, event -> each.write(event, out));
        }

        @Override
        public List<E> read(ByteReader in) {
            return in.list(() -> each.read(in));
        }
    }
}
