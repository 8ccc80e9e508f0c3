package io.sessionizer.history;

import static java.util.stream.Collectors.joining;

import java.util.Map;
import java.util.TreeMap;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.util.SnapshotUtil;

/**
 * How far each shard's log has landed in a table. A snapshot's summary holds every shard's position, as in
 * {@code 0:41,3:7}, so rows and positions are committed together.
 */
final class LandedPositions {
    private static final String SUMMARY_KEY = "sessionizer.positions";

    /** Another lander has moved a shard's position. */
    static final class OvertakenException extends ValidationException {
        private static final long serialVersionUID = 1;

        private OvertakenException(int shard, long position) {
            super("Shard %s has landed up to %s", shard, position);
        }
    }

    private LandedPositions() {}

    static Map<Integer, Long> of(Table table) {
        return newest(SnapshotUtil.currentAncestors(table));
    }

    /** Has every attempt to commit the update check and raise these shards' positions, and carry the others'. */
    static void advanceWith(SnapshotUpdate<?> update, Map<Integer, Advance> shards) {
        update.validateWith(ancestry -> {
            Map<Integer, Long> positions = newest(ancestry);
            shards.forEach((shard, advance) -> {
                long stored = positions.getOrDefault(shard, Advance.NOTHING_LANDED);
                if (stored != advance.from()) {
                    throw new OvertakenException(shard, stored);
                }
                if (advance.to() != stored) {
                    positions.put(shard, advance.to());
                }
            });
            update.set(SUMMARY_KEY, format(positions));
            return true;
        });
    }

    /** Looks past snapshots that were committed by other means than a landing. */
    private static Map<Integer, Long> newest(Iterable<Snapshot> newestFirst) {
        for (Snapshot snapshot : newestFirst) {
            String positions = snapshot.summary().get(SUMMARY_KEY);
            if (positions != null) {
                return parse(positions);
            }
        }
        if (newestFirst.iterator().hasNext()) {
            throw new IllegalStateException(
                    "No snapshot of the table says how far it has landed (%s), so landing could double its rows"
                            .formatted(SUMMARY_KEY));
        }
        return new TreeMap<>();
    }

    private static String format(Map<Integer, Long> positions) {
        return positions.entrySet().stream()
                .map(shard -> shard.getKey() + ":" + shard.getValue())
                .collect(joining(","));
    }

    private static Map<Integer, Long> parse(String text) {
        Map<Integer, Long> positions = new TreeMap<>();
        if (!text.isEmpty()) {
            for (String shard : text.split(",", -1)) {
                String[] parts = shard.split(":", 2);
                positions.put(Integer.valueOf(parts[0]), Long.valueOf(parts[1]));
            }
        }
        return positions;
    }
}
