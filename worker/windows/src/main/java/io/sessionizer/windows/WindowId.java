package io.sessionizer.windows;

import io.sessionizer.windows.bytes.ByteReader;
import io.sessionizer.windows.bytes.ByteWriter;
import java.util.HexFormat;

/** The 128 bits that name a session or a tumbling window. */
public record WindowId(long high, long low) implements Comparable<WindowId> {
    private static final HexFormat HEX = HexFormat.of();

    public static WindowId read(ByteReader in) {
        return new WindowId(in.fixed(), in.fixed());
    }

    public void write(ByteWriter out) {
        out.fixed(high);
        out.fixed(low);
    }

    @Override
    public int compareTo(WindowId other) {
        return high != other.high ? Long.compareUnsigned(high, other.high) : Long.compareUnsigned(low, other.low);
    }

    @Override
    public String toString() {
        return "sess_" + HEX.toHexDigits(high) + HEX.toHexDigits(low);
    }
}
