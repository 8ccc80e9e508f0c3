package io.sessionizer.flink;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;

/** All that a key holds, in one value, so that an event costs RocksDB one read and one write. */
public final class KeyState extends Packed<KeyState> {
    private static final long serialVersionUID = 1;
    private static final int MAX_IDS = 10_000;
    private static final int FIRST_IDS = 12;
    private static final long[] NO_IDS = {};

    /** Several, while the partitions are read unevenly. */
    final ArrayList<Session> open = new ArrayList<>(1);

    private long[] ids = NO_IDS;
    private int idCount;

    /** Returns false if the id is among the key's latest. */
    boolean remember(long idHash) {
        for (int i = 0; i < idCount; i++) {
            if (ids[i] == idHash) {
                return false;
            }
        }
        if (idCount == MAX_IDS) {
            System.arraycopy(ids, 1, ids, 0, --idCount);
        } else if (idCount == ids.length) {
            ids = Arrays.copyOf(ids, Math.max(FIRST_IDS, 2 * idCount));
        }
        ids[idCount++] = idHash;
        return true;
    }

    @Override
    public void write(DataOutputView out) throws IOException {
        out.writeShort(open.size());
        for (Session session : open) {
            session.write(out);
        }
        out.writeShort(idCount);
        for (int i = 0; i < idCount; i++) {
            out.writeLong(ids[i]);
        }
    }

    @Override
    public void read(DataInputView in) throws IOException {
        open.clear();
        for (int left = in.readUnsignedShort(); left > 0; left--) {
            Session session = new Session();
            session.read(in);
            open.add(session);
        }
        idCount = in.readUnsignedShort();
        ids = new long[idCount + 1];
        for (int i = 0; i < idCount; i++) {
            ids[i] = in.readLong();
        }
    }

    @Override
    public void copyTo(KeyState target) {
        target.open.clear();
        open.forEach(session -> target.open.add(session.copy()));
        target.ids = ids.clone();
        target.idCount = idCount;
    }

    @Override
    public KeyState copy() {
        KeyState copy = new KeyState();
        copyTo(copy);
        return copy;
    }
}
