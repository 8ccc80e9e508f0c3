package io.sessionizer.service.shard;

import io.sessionizer.service.plan.Plan;
import io.sessionizer.service.plan.Totals;
import io.sessionizer.service.plan.WindowPlan;
import io.sessionizer.service.state.Changes;
import io.sessionizer.service.state.RedisShard;
import io.sessionizer.windows.Key;
import io.sessionizer.windows.KeyState;
import io.sessionizer.windows.KeyStateCodec;
import io.sessionizer.windows.bytes.ByteWriter;
import io.sessionizer.windows.bytes.StoredFormat;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The keys that a shard used lately, decoded. Redis is the truth; this is dropped whenever that is in doubt. */
final class StateCache {
    private static final StoredFormat FORMAT = new StoredFormat("A key's state in Redis", 1);
    private static final int HEAP_BYTES_PER_KEY = 700;
    private static final int HEAP_BYTES_PER_STORED_BYTE = 6;

    /** A key's state, once {@link #load} has run. */
    static final class Entry {
        final StateKey key;
        KeyState<Totals> state;
        private long storedAlarm = KeyState.NO_ALARM;
        private int heapBytes;
        private boolean changed;

        private Entry(StateKey key) {
            this.key = key;
            this.state = new KeyState<>(key.key());
        }
    }

    private final Plan plan;
    private final long maxHeapBytes;
    private final Map<StateKey, Entry> entries = new LinkedHashMap<>(1024, 0.75f, true);
    private final List<Entry> unloaded = new ArrayList<>();
    private final List<Entry> changed = new ArrayList<>();
    private long heapBytes;

    StateCache(Plan plan, long maxHeapBytes) {
        this.plan = plan;
        this.maxHeapBytes = maxHeapBytes;
    }

    Plan plan() {
        return plan;
    }

    Entry want(StateKey key) {
        Entry entry = entries.get(key);
        if (entry == null) {
            entry = new Entry(key);
            entries.put(key, entry);
            unloaded.add(entry);
        }
        return entry;
    }

    /** Fetches all the wanted keys that are not here, in one round trip. */
    void load(RedisShard redis, RedisShard.Base base) {
        List<byte @Nullable []> stored = redis.load(
                base, unloaded.stream().map(entry -> entry.key.toBytes()).toList());
        for (int i = 0; i < stored.size(); i++) {
            Entry entry = unloaded.get(i);
            byte[] bytes = stored.get(i);
            if (bytes != null) {
                entry.state = decode(plan.window(entry.key.window()), entry.key.key(), bytes);
                entry.storedAlarm = entry.state.alarm();
            }
            weigh(entry, bytes == null ? 0 : bytes.length);
        }
        unloaded.clear();
    }

    KeyState<Totals> toChange(Entry entry) {
        if (!entry.changed) {
            entry.changed = true;
            changed.add(entry);
        }
        return entry.state;
    }

    /** One write for each key that changed, however many events it had. */
    Changes takeChanges() {
        Changes changes = new Changes();
        for (Entry entry : changed) {
            long alarm = entry.state.alarm();
            byte[] key = entry.key.toBytes();
            if (alarm == KeyState.NO_ALARM) {
                changes.remove(key);
            } else {
                ByteWriter out = FORMAT.begin();
                new KeyStateCodec<>(plan.window(entry.key.window()).aggregates()).write(entry.state, out);
                changes.put(key, out.toBytes());
                weigh(entry, out.size());
                if (alarm != entry.storedAlarm) {
                    changes.setTimer(key, alarm);
                }
            }
            entry.storedAlarm = alarm;
            entry.changed = false;
        }
        changed.clear();
        evict();
        return changes;
    }

    private void evict() {
        for (Iterator<Entry> oldest = entries.values().iterator(); heapBytes > maxHeapBytes && oldest.hasNext(); ) {
            heapBytes -= oldest.next().heapBytes;
            oldest.remove();
        }
    }

    private void weigh(Entry entry, int storedBytes) {
        int weight = HEAP_BYTES_PER_KEY + storedBytes * HEAP_BYTES_PER_STORED_BYTE;
        heapBytes += weight - entry.heapBytes;
        entry.heapBytes = weight;
    }

    static long alarmIn(byte[] stored) {
        return KeyStateCodec.alarmIn(FORMAT.open(stored));
    }

    static KeyState<Totals> decode(WindowPlan window, Key key, byte[] stored) {
        return new KeyStateCodec<>(window.aggregates()).read(key, FORMAT.open(stored));
    }
}
