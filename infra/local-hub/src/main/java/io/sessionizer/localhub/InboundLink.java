package io.sessionizer.localhub;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import org.apache.qpid.proton.amqp.UnsignedInteger;
import org.apache.qpid.proton.amqp.messaging.Accepted;
import org.apache.qpid.proton.amqp.messaging.Rejected;
import org.apache.qpid.proton.amqp.transport.Attach;
import org.apache.qpid.proton.amqp.transport.Disposition;
import org.apache.qpid.proton.amqp.transport.LinkError;
import org.apache.qpid.proton.amqp.transport.Role;
import org.apache.qpid.proton.amqp.transport.Transfer;
import org.jspecify.annotations.Nullable;

/** A link on which the client sends: puts messages together from frames, and answers each with its outcome. */
final class InboundLink {
    static final int MAX_MESSAGE_BYTES = 1 << 20;

    private static final int CREDIT = 1000;

    private final Session session;
    private final UnsignedInteger handle;
    private final Sink sink;
    private int deliveryCount;
    private int credit;
    private @Nullable Transfer firstFrame;
    private ByteBuffer message = ByteBuffer.allocate(0);
    private long messageBytes;

    InboundLink(Session session, Attach attach, Sink sink) {
        this.session = session;
        this.handle = attach.getHandle();
        this.sink = sink;
        this.deliveryCount = attach.getInitialDeliveryCount() == null
                ? 0
                : attach.getInitialDeliveryCount().intValue();
    }

    void grantCredit() {
        credit = CREDIT;
        session.sendFlow(handle, deliveryCount, credit, false);
    }

    void onTransfer(Transfer frame, ByteBuffer payload) {
        Transfer first = firstFrame == null ? frame : firstFrame;
        firstFrame = first;
        collect(payload);
        if (frame.getMore() && !frame.getAborted()) {
            return;
        }
        if (!frame.getAborted()) {
            settle(first);
        }
        firstFrame = null;
        message.clear();
        messageBytes = 0;
        deliveryCount++;
        if (--credit < CREDIT / 2) {
            grantCredit();
        }
    }

    private void collect(ByteBuffer payload) {
        messageBytes += payload.remaining();
        if (messageBytes > MAX_MESSAGE_BYTES) {
            return;
        }
        if (message.remaining() < payload.remaining()) {
            message = ByteBuffer.allocate((int) Math.min(2 * messageBytes, MAX_MESSAGE_BYTES))
                    .put(message.flip());
        }
        message.put(payload);
    }

    private void settle(Transfer first) {
        Disposition outcome = new Disposition();
        outcome.setRole(Role.RECEIVER);
        outcome.setFirst(first.getDeliveryId());
        outcome.setSettled(true);
        try {
            deliver(
                    first.getMessageFormat() == null
                            ? 0
                            : first.getMessageFormat().intValue());
            outcome.setState(Accepted.getInstance());
        } catch (Refusal refusal) {
            Rejected rejected = new Rejected();
            rejected.setError(refusal.toError());
            outcome.setState(rejected);
        }
        if (!Boolean.TRUE.equals(first.getSettled())) {
            session.send(outcome);
        }
    }

    private void deliver(int messageFormat) {
        if (messageBytes > MAX_MESSAGE_BYTES) {
            throw new Refusal(
                    LinkError.MESSAGE_SIZE_EXCEEDED,
                    "The message has %d bytes; the limit is %d.".formatted(messageBytes, MAX_MESSAGE_BYTES));
        }
        try {
            sink.accept(messageFormat, message.flip());
        } catch (BufferUnderflowException e) {
            throw Refusal.malformed("The message ends in the middle of a value.");
        }
    }
}
