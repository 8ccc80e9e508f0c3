package io.sessionizer.service.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sessionizer.history.Advance;
import io.sessionizer.history.TableShape;
import io.sessionizer.service.land.Destination;
import io.sessionizer.windows.row.ColumnType;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Tables that keep Iceberg's rule for commits and nothing else of it, so that a seed takes milliseconds. */
final class MemoryTables implements Function<TableShape, Destination> {
    private final Map<String, List<Map<String, Object>>> rows = new HashMap<>();
    private final Map<String, Map<Integer, Long>> positions = new HashMap<>();

    List<Map<String, Object>> rows(String table) {
        return rows.computeIfAbsent(table, unused -> new ArrayList<>());
    }

    @Override
    public Destination apply(TableShape shape) {
        Map<Integer, Long> stored = positions.computeIfAbsent(shape.name(), unused -> new HashMap<>());
        Map<Integer, Long> atStart = Map.copyOf(stored);
        List<Map<String, Object>> written = new ArrayList<>();
        return new Destination() {
            @Override
            public Map<Integer, Long> landed() {
                return atStart;
            }

            @Override
            public void write(Object[] row) {
                Map<String, Object> named = new HashMap<>();
                IntStream.range(0, row.length)
                        .forEach(i -> named.put(
                                shape.columns().get(i).name(),
                                plain(shape.columns().get(i).type(), row[i])));
                written.add(named);
            }

            @Override
            public boolean commit(Map<Integer, Advance> advances) {
                if (!advances.entrySet().stream()
                        .allMatch(shard -> stored.getOrDefault(shard.getKey(), Advance.NOTHING_LANDED)
                                == shard.getValue().from())) {
                    return false;
                }
                advances.forEach((shard, advance) -> stored.put(shard, advance.to()));
                return rows(shape.name()).addAll(written);
            }

            @Override
            public void close() {}
        };
    }

    static Object plain(ColumnType type, Object value) {
        if (value instanceof List<?> list) {
            return list.stream().map(element -> plain(type, element)).toList();
        }
        if (value instanceof ByteBuffer text) {
            return UTF_8.decode(text).toString();
        }
        return type == ColumnType.TIMESTAMP && value != null ? Instant.ofEpochMilli((Long) value) : value;
    }
}
