package io.sessionizer.localhub;

import java.nio.ByteBuffer;

/** Finds its way through AMQP-encoded bytes without decoding them. Each method moves the buffer past what it read. */
final class Encoded {
    static final byte DESCRIBED = 0x00;
    static final byte SMALL_ULONG = 0x53;
    static final byte UINT = 0x70;
    static final byte LONG = (byte) 0x81;
    static final byte TIMESTAMP = (byte) 0x83;
    static final byte STRING8 = (byte) 0xa1;
    static final byte SYMBOL8 = (byte) 0xa3;
    static final byte MAP32 = (byte) 0xd1;

    private static final byte NULL = 0x40;
    private static final byte ULONG = (byte) 0x80;
    private static final byte MAP8 = (byte) 0xc1;

    private Encoded() {}

    /** Reads the code that says what kind of message section follows. */
    static long sectionCode(ByteBuffer in) {
        if (in.get() == DESCRIBED) {
            byte type = in.get();
            if (type == SMALL_ULONG) {
                return in.get();
            }
            if (type == ULONG) {
                return in.getLong();
            }
        }
        throw Refusal.malformed("A message must be made of sections with numeric descriptors.");
    }

    static void skip(ByteBuffer in) {
        for (int values = 1; values > 0; values--) {
            byte type = in.get();
            if (type == DESCRIBED) {
                values += 2;
            } else {
                int width = width(type, in);
                in.position(in.position() + width);
            }
        }
    }

    /** The bytes of a string, symbol or binary, without its type and length. */
    static ByteBuffer content(ByteBuffer in) {
        int width = width(in.get(), in);
        ByteBuffer content = in.slice(in.position(), width);
        in.position(in.position() + width);
        return content;
    }

    /** The keys and values of a map, one after the other. */
    static ByteBuffer mapItems(ByteBuffer in) {
        int countBytes = switch (in.duplicate().get()) {
            case NULL -> 0;
            case MAP8 -> Byte.BYTES;
            case MAP32 -> Integer.BYTES;
            default -> throw Refusal.malformed("Annotations must be a map.");
        };
        return content(in).position(countBytes);
    }

    /** The upper half of a type code tells a value's width, or how wide the length before it is. */
    private static int width(byte type, ByteBuffer in) {
        int category = (type & 0xff) >> 4;
        int width = switch (category) {
            case 0x4 -> 0;
            case 0x5, 0x6, 0x7, 0x8, 0x9 -> 1 << (category - 0x5);
            case 0xa, 0xc, 0xe -> in.get() & 0xff;
            case 0xb, 0xd, 0xf -> in.getInt();
            default -> -1;
        };
        if (width < 0 || width > in.remaining()) {
            throw Refusal.malformed("A value has an unknown type or runs past the end of its message.");
        }
        return width;
    }
}
