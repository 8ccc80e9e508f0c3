package io.sessionizer.history;

import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Runs numbered racers on threads of their own, and fails if any of them does. */
public final class Race {
    private Race() {}

    public static void run(int racers, IntConsumer racer) {
        CompletableFuture.allOf(IntStream.range(0, racers)
                        .mapToObj(i ->
                                CompletableFuture.runAsync(() -> racer.accept(i), task -> new Thread(task).start()))
                        .toArray(CompletableFuture[]::new))
                .join();
    }
}
