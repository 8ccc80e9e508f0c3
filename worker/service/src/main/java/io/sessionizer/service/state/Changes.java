package io.sessionizer.service.state;

import java.util.ArrayList;
import java.util.List;

/** What one step writes to a shard's state. */
public final class Changes {
    final List<byte[]> states = new ArrayList<>();
    final List<byte[]> timers = new ArrayList<>();
    final List<byte[]> removed = new ArrayList<>();
    byte[] stagedRows = {};

    public void put(byte[] key, byte[] state) {
        states.add(key);
        states.add(state);
    }

    public void setTimer(byte[] key, long time) {
        timers.add(RedisShard.number(time));
        timers.add(key);
    }

    /** Removes the key's state and its timer. */
    public void remove(byte[] key) {
        removed.add(key);
    }

    public void stage(byte[] rows) {
        stagedRows = rows;
    }
}
