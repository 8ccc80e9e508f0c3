package io.sessionizer.flink;

import java.io.IOException;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.apache.flink.types.CopyableValue;
import org.jspecify.annotations.Nullable;

/** A type with a serializer of its own, which is faster than Flink's reflective one for POJOs. */
abstract class Packed<T> implements CopyableValue<T> {
    private static final long serialVersionUID = 1;
    private static final int VARIABLE_LENGTH = -1;

    @Override
    public int getBinaryLength() {
        return VARIABLE_LENGTH;
    }

    @Override
    public void copy(DataInputView source, DataOutputView target) throws IOException {
        read(source);
        write(target);
    }

    static void writeText(byte @Nullable [] text, DataOutputView out) throws IOException {
        int marker = text == null ? 0 : text.length + 1;
        if (marker < Byte.MAX_VALUE) {
            out.writeByte(marker);
        } else {
            out.writeByte(Byte.MAX_VALUE);
            out.writeInt(marker);
        }
        if (text != null) {
            out.write(text);
        }
    }

    static byte @Nullable [] readText(DataInputView in) throws IOException {
        int marker = in.readByte();
        if (marker == 0) {
            return null;
        }
        byte[] text = new byte[(marker == Byte.MAX_VALUE ? in.readInt() : marker) - 1];
        in.readFully(text);
        return text;
    }
}
