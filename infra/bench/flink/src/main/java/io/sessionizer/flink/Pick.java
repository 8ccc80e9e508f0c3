package io.sessionizer.flink;

import java.io.IOException;
import java.io.Serializable;
import java.util.Arrays;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.jspecify.annotations.Nullable;

/** The first or last of some values, by time and then by value. */
final class Pick implements Serializable {
    private static final long serialVersionUID = 1;

    byte @Nullable [] value;
    long time;

    void keepFirst(byte @Nullable [] other, long otherTime) {
        if (other != null && (value == null || compareWith(other, otherTime) > 0)) {
            value = other;
            time = otherTime;
        }
    }

    void keepLast(byte @Nullable [] other, long otherTime) {
        if (other != null && (value == null || compareWith(other, otherTime) < 0)) {
            value = other;
            time = otherTime;
        }
    }

    private int compareWith(byte[] other, long otherTime) {
        return time != otherTime ? Long.compare(time, otherTime) : Arrays.compareUnsigned(value, other);
    }

    void write(DataOutputView out) throws IOException {
        Packed.writeText(value, out);
        if (value != null) {
            out.writeLong(time);
        }
    }

    void read(DataInputView in) throws IOException {
        value = Packed.readText(in);
        time = value == null ? 0 : in.readLong();
    }

    void copyTo(Pick target) {
        target.value = value;
        target.time = time;
    }
}
