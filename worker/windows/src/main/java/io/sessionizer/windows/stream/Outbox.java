package io.sessionizer.windows.stream;

import io.sessionizer.windows.Announcement;
import io.sessionizer.windows.Result;
import io.sessionizer.windows.WindowListener;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.Queue;
import java.util.function.Consumer;

/** Holds callbacks back until the state is whole again, so that one which throws leaves nothing half done. */
final class Outbox<E, A, V> implements WindowListener<A> {
    private final Contents<E, A, V> contents;
    private final Callbacks<E, V> callbacks;
    private final Queue<Runnable> waiting = new ArrayDeque<>();

    Outbox(Contents<E, A, V> contents, Callbacks<E, V> callbacks) {
        this.contents = contents;
        this.callbacks = callbacks;
    }

    @Override
    public void announce(Announcement<A> announcement) {
        for (Callbacks.News<V> news : callbacks.news()) {
            if (news.kind() == announcement.kind() && Objects.equals(news.branch(), announcement.branch())) {
                post(news.callback(), contents.show(announcement.result()));
            }
        }
    }

    @Override
    public void finish(Result<A> result) {
        callbacks.finals().forEach(callback -> post(callback, contents.show(result)));
    }

    void late(E event) {
        callbacks.late().forEach(callback -> post(callback, event));
    }

    void deliver() {
        while (!waiting.isEmpty()) {
            waiting.remove().run();
        }
    }

    private <T> void post(Consumer<? super T> callback, T value) {
        waiting.add(() -> callback.accept(value));
    }
}
