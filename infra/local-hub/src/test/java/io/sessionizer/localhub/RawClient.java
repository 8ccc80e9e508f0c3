package io.sessionizer.localhub;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.Closeable;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.qpid.proton.amqp.Binary;
import org.apache.qpid.proton.amqp.UnsignedInteger;
import org.apache.qpid.proton.amqp.messaging.Data;
import org.apache.qpid.proton.amqp.messaging.Source;
import org.apache.qpid.proton.amqp.messaging.Target;
import org.apache.qpid.proton.amqp.transport.Attach;
import org.apache.qpid.proton.amqp.transport.Begin;
import org.apache.qpid.proton.amqp.transport.Disposition;
import org.apache.qpid.proton.amqp.transport.Flow;
import org.apache.qpid.proton.amqp.transport.Open;
import org.apache.qpid.proton.amqp.transport.Role;
import org.apache.qpid.proton.amqp.transport.Transfer;
import org.apache.qpid.proton.message.Message;

/** Speaks AMQP frame by frame on one session, to do what no SDK would. */
final class RawClient implements Closeable {
    static final int FRAME_BYTES = 512;

    private final Codec codec = new Codec();
    private final Socket socket;
    private final DataInputStream in;
    private int deliveries;

    RawClient(int port) throws IOException {
        socket = new Socket(InetAddress.getAllByName(Server.HOST)[0], port);
        socket.setSoTimeout((int) Clients.PATIENCE.toMillis());
        in = new DataInputStream(socket.getInputStream());
    }

    static byte[] message(int bodyBytes) {
        Message message = Message.Factory.create();
        message.setBody(new Data(new Binary(new byte[bodyBytes])));
        return Codec.encodeMessage(message);
    }

    RawClient open() throws IOException {
        write("AMQP\0\1\0\0".getBytes(US_ASCII));
        in.readLong();
        Open open = new Open();
        open.setContainerId("raw");
        open.setMaxFrameSize(UnsignedInteger.valueOf(FRAME_BYTES));
        open.setIdleTimeOut(UnsignedInteger.valueOf(1000));
        send(open);
        Begin begin = new Begin();
        begin.setNextOutgoingId(UnsignedInteger.ZERO);
        begin.setIncomingWindow(UnsignedInteger.ZERO);
        begin.setOutgoingWindow(UnsignedInteger.MAX_VALUE);
        send(begin);
        await(Begin.class);
        return this;
    }

    RawClient attach(Role role, String address) throws IOException {
        Source source = new Source();
        source.setAddress(address);
        Target target = new Target();
        target.setAddress(address);
        Attach attach = new Attach();
        attach.setName("link");
        attach.setHandle(UnsignedInteger.ZERO);
        attach.setRole(role);
        attach.setSource(source);
        attach.setTarget(target);
        send(attach);
        await(Attach.class);
        return this;
    }

    /** Allows this many frames and messages in all, counted from the start. */
    void allow(int frames, int messages, boolean drain) throws IOException {
        Flow flow = new Flow();
        flow.setIncomingWindow(UnsignedInteger.valueOf(frames));
        flow.setNextOutgoingId(UnsignedInteger.ZERO);
        flow.setOutgoingWindow(UnsignedInteger.MAX_VALUE);
        flow.setHandle(UnsignedInteger.ZERO);
        flow.setLinkCredit(UnsignedInteger.valueOf(messages));
        flow.setDrain(drain);
        flow.setEcho(!drain);
        send(flow);
    }

    /** Sends one message and returns its outcome. */
    Object transfer(byte[] message) throws IOException {
        Transfer transfer = new Transfer();
        transfer.setHandle(UnsignedInteger.ZERO);
        transfer.setDeliveryId(UnsignedInteger.valueOf(deliveries++));
        for (int from = 0; from < message.length; from += 60_000) {
            int to = Math.min(from + 60_000, message.length);
            transfer.setMore(to < message.length);
            frame(codec.encode(transfer), Arrays.copyOfRange(message, from, to));
        }
        return await(Disposition.class).getState();
    }

    void frame(ByteBuffer body, byte... payload) throws IOException {
        int size = Outbox.FRAME_HEADER_BYTES + body.remaining() + payload.length;
        write(ByteBuffer.allocate(size)
                .putInt(size)
                .putInt(2 << 24)
                .put(body)
                .put(payload)
                .array());
    }

    void write(byte[] bytes) throws IOException {
        socket.getOutputStream().write(bytes);
    }

    /** The next frame after its header; a heartbeat has nothing there. */
    ByteBuffer nextFrame() throws IOException {
        int size = in.readInt();
        assertThat(size).isLessThanOrEqualTo(FRAME_BYTES);
        in.readInt();
        return ByteBuffer.wrap(in.readNBytes(size - Outbox.FRAME_HEADER_BYTES));
    }

    Object next() throws IOException {
        ByteBuffer frame = nextFrame();
        return frame.hasRemaining() ? codec.decode(frame) : next();
    }

    <T> T await(Class<T> type) throws IOException {
        Object body = next();
        return type.isInstance(body) ? type.cast(body) : await(type);
    }

    byte[] readToEnd() throws IOException {
        return in.readAllBytes();
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }

    private void send(Object body) throws IOException {
        frame(codec.encode(body));
    }
}
