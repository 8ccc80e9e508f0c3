package io.sessionizer.localhub;

import static io.sessionizer.localhub.Clients.bodies;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.qpid.proton.amqp.Symbol;
import org.apache.qpid.proton.amqp.messaging.Accepted;
import org.apache.qpid.proton.amqp.messaging.Rejected;
import org.apache.qpid.proton.amqp.transport.AmqpError;
import org.apache.qpid.proton.amqp.transport.Close;
import org.apache.qpid.proton.amqp.transport.ConnectionError;
import org.apache.qpid.proton.amqp.transport.ErrorCondition;
import org.apache.qpid.proton.amqp.transport.Flow;
import org.apache.qpid.proton.amqp.transport.LinkError;
import org.apache.qpid.proton.amqp.transport.Role;
import org.apache.qpid.proton.amqp.transport.Transfer;
import org.junit.jupiter.api.Test;

class ProtocolTest extends RunningHub {
    private static final String TARGET = HUB + "/Partitions/0";
    private static final String SOURCE = HUB + "/ConsumerGroups/audit/Partitions/0";

    @Test
    void malformedClientsLoseOnlyTheirOwnConnections() throws IOException {
        clients.send("0", "before");
        try (RawClient browser = new RawClient(hub.port());
                RawClient oversized = new RawClient(hub.port()).open();
                RawClient garbled = new RawClient(hub.port()).open();
                RawClient nested = new RawClient(hub.port()).open()) {
            browser.write("GET / HTTP/1.1\r\n\r\n".getBytes(US_ASCII));
            oversized.write(ByteBuffer.allocate(8).putInt(Integer.MAX_VALUE).array());
            garbled.frame(ByteBuffer.wrap("not a performative".getBytes(US_ASCII)));
            nested.frame(ByteBuffer.allocate(60_000));

            assertThat(browser.readToEnd()).asString(US_ASCII).startsWith("AMQP");
            assertCondition(oversized.await(Close.class).getError(), ConnectionError.FRAMING_ERROR);
            assertCondition(garbled.await(Close.class).getError(), AmqpError.DECODE_ERROR);
            assertCondition(nested.await(Close.class).getError(), AmqpError.DECODE_ERROR);
        }
        clients.send("0", "after");

        assertThat(bodies(clients.readAll("0"))).containsExactly("before", "after");
    }

    @Test
    void anOversizedOrCutMessageIsRejectedAndTheLinkGoesOn() throws IOException {
        int largestBody = InboundLink.MAX_MESSAGE_BYTES - 8;
        try (RawClient raw = new RawClient(hub.port()).open().attach(Role.SENDER, TARGET)) {
            assertRejected(raw.transfer(RawClient.message(largestBody + 1)), LinkError.MESSAGE_SIZE_EXCEEDED);
            for (int length = 1; length < 12; length++) {
                assertRejected(raw.transfer(Arrays.copyOf(RawClient.message(300), length)), AmqpError.DECODE_ERROR);
            }
            assertThat(raw.transfer(RawClient.message(largestBody))).isInstanceOf(Accepted.class);
        }

        assertThat(clients.readAll("0"))
                .extracting(event -> event.getBody().length)
                .containsExactly(largestBody);
    }

    @Test
    void deliveryKeepsToTheClientsWindowAndCreditAndDrains() throws IOException {
        clients.send("0", "x".repeat(RawClient.FRAME_BYTES), "second");
        try (RawClient raw = new RawClient(hub.port()).open().attach(Role.RECEIVER, SOURCE)) {
            raw.allow(1, 1, false);
            assertThat(raw.await(Transfer.class).getMore()).isTrue();

            raw.allow(100, 1, false);
            assertThat(raw.next()).isInstanceOf(Flow.class);
            assertThat(raw.await(Transfer.class).getMore()).isFalse();

            raw.allow(100, 1, false);
            assertThat(raw.next()).isInstanceOf(Flow.class);

            raw.allow(100, 10, true);
            assertThat(raw.next()).isInstanceOf(Transfer.class);
            Flow drained = raw.await(Flow.class);
            assertThat(drained.getLinkCredit().intValue()).isZero();
            assertThat(drained.getDeliveryCount().intValue()).isEqualTo(10);
        }
    }

    @Test
    void aReaderThatStopsReadingHoldsUpNobody() throws IOException {
        try (RawClient stuck = new RawClient(hub.port()).open().attach(Role.RECEIVER, SOURCE)) {
            stuck.allow(Integer.MAX_VALUE, Integer.MAX_VALUE, false);
            IntStream.range(0, 20).forEach(i -> clients.send("0", "x".repeat(1_000_000)));

            assertThat(clients.readAll("0")).hasSize(20);
        }
    }

    @Test
    void anIdleConnectionGetsHeartbeats() throws IOException {
        try (RawClient raw = new RawClient(hub.port()).open()) {
            assertThat(raw.nextFrame().remaining()).isZero();
        }
    }

    private static void assertRejected(Object outcome, Symbol condition) {
        assertThat(outcome).isInstanceOfSatisfying(Rejected.class, r -> assertCondition(r.getError(), condition));
    }

    private static void assertCondition(ErrorCondition error, Symbol condition) {
        assertThat(error.getCondition().toString()).isEqualTo(condition.toString());
    }
}
