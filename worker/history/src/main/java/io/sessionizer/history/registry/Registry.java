package io.sessionizer.history.registry;

import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Small text values, each known by a kind and a name, which may be any text.
 *
 * <p>A client may resend a write whose answer was lost. So neither a refusal nor an exception proves that a write did
 * not happen: read the value back where it matters.
 */
public interface Registry {
    /** The most that a value may take in UTF-8. */
    int MAX_VALUE_BYTES = 512 * 1024;

    /** A value, and a tag that changes with every write. */
    record Entry(String value, String etag) {
        /** Leaves out the value, which may be a secret. */
        @Override
        public String toString() {
            return "Entry[etag=" + etag + "]";
        }
    }

    Optional<Entry> read(String kind, String name);

    /** Stores a first value; false if there is one already. */
    boolean create(String kind, String name, String value);

    /** Replaces the value that was read with this tag; false if it has been written since, or is missing. */
    boolean swap(String kind, String name, String etag, String value);

    /** Stores the value, whatever was there. */
    void put(String kind, String name, String value);

    /** The stored value, which is the supplied one if there was none. Callers that race all get the same. */
    default String readOrCreate(String kind, String name, Supplier<String> value) {
        return read(kind, name)
                .or(() -> {
                    create(kind, name, value.get());
                    return read(kind, name);
                })
                .orElseThrow()
                .value();
    }

    /** Replaces the value by a function of it, which is asked again whenever another writer was first. Returns the result. */
    default String update(String kind, String name, Function<Optional<String>, String> change) {
        while (true) {
            Optional<Entry> stored = read(kind, name);
            String value = change.apply(stored.map(Entry::value));
            if (stored.isEmpty()
                    ? create(kind, name, value)
                    : stored.get().value().equals(value)
                            || swap(kind, name, stored.get().etag(), value)) {
                return value;
            }
        }
    }
}
