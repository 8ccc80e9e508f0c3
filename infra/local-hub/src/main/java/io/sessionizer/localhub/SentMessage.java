package io.sessionizer.localhub;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.ByteBuffer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An encoded message, cut into the parts that the hub treats differently. Its header is of no use and is dropped. */
final class SentMessage {
    static final byte MESSAGE_ANNOTATIONS = 0x72;

    private static final int HEADER = 0x70;
    private static final int DATA = 0x75;
    private static final int FOOTER = 0x78;
    private static final ByteBuffer PARTITION_KEY = ByteBuffer.wrap("x-opt-partition-key".getBytes(US_ASCII));
    private static final ByteBuffer NO_ANNOTATIONS = ByteBuffer.allocate(0);

    private final ByteBuffer annotations;
    private final ByteBuffer bare;

    /** Checks that the sections are whole and in order, since one broken message would stop every reader. */
    static SentMessage of(ByteBuffer in) {
        ByteBuffer annotations = NO_ANNOTATIONS;
        int bareStart = in.position();
        long previous = HEADER;
        while (in.hasRemaining()) {
            long section = Encoded.sectionCode(in);
            if (section < previous || section > FOOTER) {
                throw Refusal.malformed("A message has an unknown or misplaced section.");
            }
            if (section == MESSAGE_ANNOTATIONS) {
                annotations = Encoded.mapItems(in);
            } else {
                Encoded.skip(in);
            }
            if (section <= MESSAGE_ANNOTATIONS) {
                bareStart = in.position();
            }
            previous = section;
        }
        if (bareStart == in.limit()) {
            throw Refusal.malformed("A message has neither properties nor a body.");
        }
        return new SentMessage(annotations, in.position(bareStart));
    }

    private SentMessage(ByteBuffer annotations, ByteBuffer bare) {
        this.annotations = annotations;
        this.bare = bare;
    }

    /** The keys and values of the message annotations. */
    ByteBuffer annotations() {
        return annotations.duplicate();
    }

    /** The properties, application properties, body and footer. */
    ByteBuffer bare() {
        return bare.duplicate();
    }

    @Nullable
    ByteBuffer partitionKey() {
        ByteBuffer items = annotations();
        while (items.hasRemaining()) {
            if (Encoded.content(items).equals(PARTITION_KEY)) {
                ByteBuffer key = Encoded.content(items);
                return key.hasRemaining() ? key : null;
            }
            Encoded.skip(items);
        }
        return null;
    }

    /** Treats this as the envelope of a batch, in which every data section is a message. */
    void forEachEnclosed(Consumer<SentMessage> action) {
        ByteBuffer sections = bare();
        while (sections.hasRemaining()) {
            if (Encoded.sectionCode(sections) == DATA) {
                action.accept(of(Encoded.content(sections)));
            } else {
                Encoded.skip(sections);
            }
        }
    }
}
