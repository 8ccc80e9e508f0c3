package io.sessionizer.localhub;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;

/** The frames that are waiting for one connection's socket. */
final class Outbox {
    static final int FRAME_HEADER_BYTES = 8;

    /** What a frame from {@link #transfer} adds to its payload. */
    static final int TRANSFER_OVERHEAD = FRAME_HEADER_BYTES + 25;

    private static final byte HEADER_WORDS = FRAME_HEADER_BYTES / 4;
    private static final byte AMQP_FRAME = 0;
    private static final byte SASL_FRAME = 1;

    /** The descriptor of a transfer, then a list of 20 bytes with six fields. */
    private static final byte[] TRANSFER_START = {Encoded.DESCRIBED, Encoded.SMALL_ULONG, 0x14, (byte) 0xc0, 20, 6};

    private static final byte BINARY8 = (byte) 0xa0;
    private static final byte UINT_ZERO = 0x43;
    private static final byte TRUE = 0x41;
    private static final byte FALSE = 0x42;

    private final Codec codec;
    private ByteBuffer bytes = ByteBuffer.allocate(4096);

    Outbox(Codec codec) {
        this.codec = codec;
    }

    void protocolHeader(long header) {
        reserve(Long.BYTES).putLong(header);
    }

    void sasl(Object body) {
        ByteBuffer encoded = codec.encode(body);
        beginFrame(FRAME_HEADER_BYTES + encoded.remaining(), SASL_FRAME, 0).put(encoded);
    }

    void frame(int channel, Object body) {
        ByteBuffer encoded = codec.encode(body);
        beginFrame(FRAME_HEADER_BYTES + encoded.remaining(), AMQP_FRAME, channel)
                .put(encoded);
    }

    void heartbeat() {
        beginFrame(FRAME_HEADER_BYTES, AMQP_FRAME, 0);
    }

    /**
     * Moves {@code length} bytes of a message into a settled transfer. There is one for every event delivered, so it is
     * the one frame that is laid out here and not by the codec.
     */
    void transfer(int channel, int handle, int deliveryId, ByteBuffer message, int length) {
        ByteBuffer out =
                beginFrame(TRANSFER_OVERHEAD + length, AMQP_FRAME, channel).put(TRANSFER_START);
        out.put(Encoded.UINT).putInt(handle);
        out.put(Encoded.UINT).putInt(deliveryId);
        out.put(BINARY8).put((byte) Integer.BYTES).putInt(deliveryId); // The delivery's tag.
        out.put(UINT_ZERO).put(TRUE).put(length < message.remaining() ? TRUE : FALSE); // Format, settled, more.
        out.put(message.array(), message.arrayOffset() + message.position(), length);
        message.position(message.position() + length);
    }

    int size() {
        return bytes.position();
    }

    /** Writes as much as the socket takes without blocking. */
    void flushTo(SocketChannel socket) throws IOException {
        socket.write(bytes.flip());
        bytes.compact();
    }

    private ByteBuffer beginFrame(int size, byte type, int channel) {
        return reserve(size).putInt(size).put(HEADER_WORDS).put(type).putShort((short) channel);
    }

    private ByteBuffer reserve(int needed) {
        if (bytes.remaining() < needed) {
            bytes = ByteBuffer.allocate(2 * (bytes.position() + needed)).put(bytes.flip());
        }
        return bytes;
    }
}
