package io.sessionizer.service.simulation;

import io.sessionizer.history.registry.Registry;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A registry that costs no disk write. */
final class MemoryRegistry implements Registry {
    private final Map<List<String>, Entry> entries = new HashMap<>();
    private int writes;

    @Override
    public Optional<Entry> read(String kind, String name) {
        return Optional.ofNullable(entries.get(List.of(kind, name)));
    }

    @Override
    public boolean create(String kind, String name, String value) {
        return entries.putIfAbsent(List.of(kind, name), new Entry(value, "tag " + writes++)) == null;
    }

    @Override
    public boolean swap(String kind, String name, String etag, String value) {
        boolean current =
                read(kind, name).filter(entry -> entry.etag().equals(etag)).isPresent();
        if (current) {
            put(kind, name, value);
        }
        return current;
    }

    @Override
    public void put(String kind, String name, String value) {
        entries.put(List.of(kind, name), new Entry(value, "tag " + writes++));
    }
}
