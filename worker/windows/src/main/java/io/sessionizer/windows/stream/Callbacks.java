package io.sessionizer.windows.stream;

import io.sessionizer.windows.Announcement;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Who listens to what, in the order of asking. */
record Callbacks<E, V>(List<News<V>> news, List<Consumer<WindowResult<V>>> finals, List<Consumer<? super E>> late) {
    record News<V>(Announcement.Kind kind, @Nullable String branch, Consumer<WindowResult<V>> callback) {}

    Callbacks() {
        this(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    }

    Callbacks<E, V> copy() {
        return new Callbacks<E, V>(new ArrayList<>(news), new ArrayList<>(finals), new ArrayList<>(late));
    }
}
