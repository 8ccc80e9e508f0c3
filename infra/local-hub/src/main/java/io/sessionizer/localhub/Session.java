package io.sessionizer.localhub;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.qpid.proton.amqp.UnsignedInteger;
import org.apache.qpid.proton.amqp.UnsignedLong;
import org.apache.qpid.proton.amqp.UnsignedShort;
import org.apache.qpid.proton.amqp.transport.Attach;
import org.apache.qpid.proton.amqp.transport.Begin;
import org.apache.qpid.proton.amqp.transport.Detach;
import org.apache.qpid.proton.amqp.transport.Disposition;
import org.apache.qpid.proton.amqp.transport.Flow;
import org.apache.qpid.proton.amqp.transport.Role;
import org.apache.qpid.proton.amqp.transport.SenderSettleMode;
import org.apache.qpid.proton.amqp.transport.Transfer;
import org.jspecify.annotations.Nullable;

/** An AMQP session and its links. It answers on the client's own channel and handle numbers. */
final class Session {
    private static final UnsignedInteger MAX_HANDLE = UnsignedInteger.valueOf(255);

    /** Frames are dealt with as they arrive, so the socket is all the back-pressure a sender needs. */
    private static final UnsignedInteger WINDOW = UnsignedInteger.valueOf(Integer.MAX_VALUE);

    private final int channel;
    private final Outbox outbox;
    private final Router router;
    private final int maxPayloadBytes;
    private final Map<UnsignedInteger, InboundLink> inbound = new HashMap<>();

    /** Concurrent because a link can end while the links are taking turns. */
    private final Map<UnsignedInteger, OutboundLink> outbound = new ConcurrentHashMap<>();

    private int framesReceived;
    private int framesSent;
    private long framesAllowed;
    private int deliveries;

    Session(int channel, Begin begin, Outbox outbox, Router router, int maxFrameBytes) {
        this.channel = channel;
        this.outbox = outbox;
        this.router = router;
        this.maxPayloadBytes = maxFrameBytes - Outbox.TRANSFER_OVERHEAD;
        this.framesReceived = begin.getNextOutgoingId().intValue();
        this.framesAllowed = begin.getIncomingWindow().longValue();
        Begin reply = new Begin();
        reply.setRemoteChannel(UnsignedShort.valueOf((short) channel));
        reply.setNextOutgoingId(UnsignedInteger.ZERO);
        reply.setIncomingWindow(WINDOW);
        reply.setOutgoingWindow(WINDOW);
        reply.setHandleMax(MAX_HANDLE);
        send(reply);
    }

    /** What is left of an allowance that the client granted when it had seen {@code seen}. The counters wrap. */
    static long stillAllowed(UnsignedInteger granted, @Nullable UnsignedInteger seen, int sent) {
        int inFlight = sent - (seen == null ? 0 : seen.intValue());
        return Math.max(0, granted.longValue() - inFlight);
    }

    void onFrame(Object body, ByteBuffer payload) {
        if (body instanceof Transfer transfer) {
            onTransfer(transfer, payload);
        } else if (body instanceof Flow flow) {
            onFlow(flow);
        } else if (body instanceof Attach attach) {
            onAttach(attach);
        } else if (body instanceof Detach detach) {
            if (release(detach.getHandle())) {
                sendDetach(detach.getHandle(), detach.getClosed(), null);
            }
        } else if (!(body instanceof Disposition)) { // Deliveries go out settled, so their outcome changes nothing.
            throw Refusal.malformed("A session got a frame that does not belong in one.");
        }
    }

    void sendWaitingMessages() {
        outbound.forEach((handle, link) -> {
            try {
                link.takeTurn();
            } catch (Refusal refusal) {
                end(handle, refusal);
            }
        });
    }

    void close() {
        outbound.values().forEach(OutboundLink::close);
    }

    void send(Object body) {
        outbox.frame(channel, body);
    }

    void sendFlow(UnsignedInteger handle, int deliveryCount, long credit, boolean drain) {
        Flow flow = new Flow();
        flow.setNextIncomingId(UnsignedInteger.valueOf(framesReceived));
        flow.setIncomingWindow(WINDOW);
        flow.setNextOutgoingId(UnsignedInteger.valueOf(framesSent));
        flow.setOutgoingWindow(WINDOW);
        flow.setHandle(handle);
        flow.setDeliveryCount(UnsignedInteger.valueOf(deliveryCount));
        flow.setLinkCredit(UnsignedInteger.valueOf(credit));
        flow.setDrain(drain);
        send(flow);
    }

    boolean canTransfer() {
        return framesAllowed > 0;
    }

    int nextDeliveryId() {
        return deliveries++;
    }

    /** Sends as much of the message as fits in one frame, and says how much that was. */
    int transfer(UnsignedInteger handle, int deliveryId, ByteBuffer message) {
        int length = Math.min(message.remaining(), maxPayloadBytes);
        outbox.transfer(channel, handle.intValue(), deliveryId, message, length);
        framesSent++;
        framesAllowed--;
        return length;
    }

    private void onTransfer(Transfer transfer, ByteBuffer payload) {
        framesReceived++;
        InboundLink link = inbound.get(transfer.getHandle());
        if (link != null) {
            link.onTransfer(transfer, payload);
        }
    }

    private void onFlow(Flow flow) {
        framesAllowed = stillAllowed(flow.getIncomingWindow(), flow.getNextIncomingId(), framesSent);
        OutboundLink link = flow.getHandle() == null ? null : outbound.get(flow.getHandle());
        if (link != null) {
            link.onFlow(flow);
        }
    }

    private void onAttach(Attach attach) {
        UnsignedInteger handle = attach.getHandle();
        if (handle.compareTo(MAX_HANDLE) > 0 || inbound.containsKey(handle) || outbound.containsKey(handle)) {
            throw Refusal.malformed("Link handle %s is in use or above %s.".formatted(handle, MAX_HANDLE));
        }
        try {
            if (attach.getRole() == Role.SENDER) {
                InboundLink link = new InboundLink(this, attach, router.sinkFor(attach));
                inbound.put(handle, link);
                sendAttach(attach, true);
                link.grantCredit();
            } else {
                Feed feed = router.feedFor(attach, eviction -> end(handle, eviction));
                outbound.put(handle, new OutboundLink(this, handle, feed));
                sendAttach(attach, true);
            }
        } catch (Refusal refusal) {
            sendAttach(attach, false);
            sendDetach(handle, true, refusal);
        }
    }

    private void end(UnsignedInteger handle, Refusal reason) {
        release(handle);
        sendDetach(handle, true, reason);
    }

    /** Returns false if the link had already ended. */
    private boolean release(UnsignedInteger handle) {
        OutboundLink link = outbound.remove(handle);
        if (link != null) {
            link.close();
        }
        return link != null || inbound.remove(handle) != null;
    }

    /** AMQP refuses a link by attaching it to nothing, then detaching it. */
    private void sendAttach(Attach request, boolean accepted) {
        Attach reply = new Attach();
        reply.setName(request.getName());
        reply.setHandle(request.getHandle());
        reply.setMaxMessageSize(UnsignedLong.valueOf(InboundLink.MAX_MESSAGE_BYTES));
        if (request.getRole() == Role.SENDER) {
            reply.setRole(Role.RECEIVER);
            reply.setSndSettleMode(request.getSndSettleMode());
        } else {
            reply.setRole(Role.SENDER);
            reply.setSndSettleMode(SenderSettleMode.SETTLED);
            reply.setInitialDeliveryCount(UnsignedInteger.ZERO);
        }
        if (accepted) {
            reply.setSource(request.getSource());
            reply.setTarget(request.getTarget());
        }
        send(reply);
    }

    private void sendDetach(UnsignedInteger handle, boolean closed, @Nullable Refusal reason) {
        Detach detach = new Detach();
        detach.setHandle(handle);
        detach.setClosed(closed);
        detach.setError(reason == null ? null : reason.toError());
        send(detach);
    }
}
