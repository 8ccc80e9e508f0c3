package io.sessionizer.localhub;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.qpid.proton.codec.AMQPDefinedTypes;
import org.apache.qpid.proton.codec.DecoderImpl;
import org.apache.qpid.proton.codec.DroppingWritableBuffer;
import org.apache.qpid.proton.codec.EncoderImpl;
import org.apache.qpid.proton.message.Message;

/** Proton's AMQP encoding, for everything but events. An instance serves one thread. */
final class Codec {
    private final DecoderImpl decoder = new DecoderImpl();
    private final EncoderImpl encoder = new EncoderImpl(decoder);
    private final ByteBuffer encoded = ByteBuffer.allocate(2 * Connection.MAX_FRAME_BYTES);

    Codec() {
        AMQPDefinedTypes.registerAllTypes(decoder, encoder);
    }

    /** Reads one value and leaves the buffer after it. */
    Object decode(ByteBuffer in) {
        decoder.setByteBuffer(in);
        return decoder.readObject();
    }

    /** The result is valid until the next call. */
    ByteBuffer encode(Object value) {
        encoder.setByteBuffer(encoded.clear());
        encoder.writeObject(value);
        return encoded.flip();
    }

    static Message decodeMessage(ByteBuffer in) {
        Message message = Message.Factory.create();
        message.decode(in.array(), in.arrayOffset() + in.position(), in.remaining());
        return message;
    }

    static byte[] encodeMessage(Message message) {
        DroppingWritableBuffer measure = new DroppingWritableBuffer();
        message.encode(measure);
        // Proton asks for a little more room than it uses.
        byte[] bytes = new byte[2 * measure.position()];
        return Arrays.copyOf(bytes, message.encode(bytes, 0, bytes.length));
    }
}
