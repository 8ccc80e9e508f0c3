package io.sessionizer.localhub;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.sessionizer.localhub.log.Stamp;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.Stream;

/**
 * Turns a sent message into the bytes that are stored, and those into the message that is delivered, by copying alone.
 *
 * <pre>
 * int  length of the sender's annotations
 * int  how many keys and values they hold
 * the annotations' keys and values, then the message from its properties on, both as they were sent
 * </pre>
 */
final class StoredEvent {
    static final String SEQUENCE_NUMBER = "x-opt-sequence-number";
    static final String OFFSET = "x-opt-offset";
    static final String ENQUEUED_TIME = "x-opt-enqueued-time";

    private static final byte[] SEQUENCE_NUMBER_KEY = SEQUENCE_NUMBER.getBytes(US_ASCII);
    private static final byte[] OFFSET_KEY = OFFSET.getBytes(US_ASCII);
    private static final byte[] ENQUEUED_TIME_KEY = ENQUEUED_TIME.getBytes(US_ASCII);
    private static final List<ByteBuffer> STAMP_KEYS = Stream.of(SEQUENCE_NUMBER_KEY, OFFSET_KEY, ENQUEUED_TIME_KEY)
            .map(ByteBuffer::wrap)
            .toList();

    /** More than delivery adds to a stored event. */
    static final int MAX_ADDED_BYTES = 128;

    private StoredEvent() {}

    static void store(SentMessage message, ByteBuffer out) {
        int start = out.position();
        out.putLong(0);
        int items = 0;
        ByteBuffer annotations = message.annotations();
        while (annotations.hasRemaining()) {
            int entry = annotations.position();
            ByteBuffer key = Encoded.content(annotations);
            Encoded.skip(annotations);
            if (!STAMP_KEYS.contains(key)) { // A forwarded event still carries its old stamp.
                out.put(annotations.slice(entry, annotations.position() - entry));
                items += 2;
            }
        }
        out.putInt(start, out.position() - start - 2 * Integer.BYTES).putInt(start + Integer.BYTES, items);
        out.put(message.bare());
    }

    static void deliver(ByteBuffer stored, Stamp stamp, ByteBuffer out) {
        int annotationBytes = stored.getInt();
        int items = stored.getInt();
        out.put(Encoded.DESCRIBED).put(Encoded.SMALL_ULONG).put(SentMessage.MESSAGE_ANNOTATIONS);
        int sizeAt = out.put(Encoded.MAP32).position();
        out.putInt(0).putInt(items + 2 * STAMP_KEYS.size());
        putShortText(out, Encoded.SYMBOL8, SEQUENCE_NUMBER_KEY)
                .put(Encoded.LONG)
                .putLong(stamp.sequence());
        putShortText(out, Encoded.SYMBOL8, ENQUEUED_TIME_KEY)
                .put(Encoded.TIMESTAMP)
                .putLong(stamp.enqueuedMillis());
        putShortText(out, Encoded.SYMBOL8, OFFSET_KEY);
        putShortText(out, Encoded.STRING8, Long.toString(stamp.offset()).getBytes(US_ASCII));
        out.putInt(sizeAt, out.position() - sizeAt - Integer.BYTES + annotationBytes);
        out.put(stored);
    }

    private static ByteBuffer putShortText(ByteBuffer out, byte type, byte[] text) {
        return out.put(type).put((byte) text.length).put(text);
    }
}
