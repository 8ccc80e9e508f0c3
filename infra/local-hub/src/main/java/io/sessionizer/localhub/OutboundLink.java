package io.sessionizer.localhub;

import java.nio.ByteBuffer;
import org.apache.qpid.proton.amqp.UnsignedInteger;
import org.apache.qpid.proton.amqp.transport.Flow;

/** A link on which the client receives: takes messages from a feed only as fast as the client grants credit. */
final class OutboundLink {
    /** How much one link sends before the others get their turn. */
    private static final int TURN_BYTES = 256 << 10;

    private final Session session;
    private final UnsignedInteger handle;
    private final Feed feed;
    private int deliveryCount;
    private long credit;
    private boolean draining;
    private ByteBuffer unsent = ByteBuffer.allocate(0);
    private int deliveryId;

    OutboundLink(Session session, UnsignedInteger handle, Feed feed) {
        this.session = session;
        this.handle = handle;
        this.feed = feed;
    }

    void onFlow(Flow flow) {
        if (flow.getLinkCredit() != null) {
            credit = Session.stillAllowed(flow.getLinkCredit(), flow.getDeliveryCount(), deliveryCount);
        }
        draining = flow.getDrain();
        if (flow.getEcho()) {
            session.sendFlow(handle, deliveryCount, credit, draining);
        }
    }

    void takeTurn() {
        int sent = 0;
        while (sent < TURN_BYTES && session.canTransfer() && (unsent.hasRemaining() || nextMessage())) {
            sent += session.transfer(handle, deliveryId, unsent);
        }
    }

    void close() {
        feed.close();
    }

    private boolean nextMessage() {
        ByteBuffer message = credit > 0 ? feed.poll() : null;
        if (message == null) {
            if (draining) {
                deliveryCount += (int) credit;
                credit = 0;
                draining = false;
                session.sendFlow(handle, deliveryCount, credit, true);
            }
            return false;
        }
        unsent = message;
        deliveryId = session.nextDeliveryId();
        deliveryCount++;
        credit--;
        return true;
    }
}
