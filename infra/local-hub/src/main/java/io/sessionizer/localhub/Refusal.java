package io.sessionizer.localhub;

import java.io.IOException;
import org.apache.qpid.proton.amqp.Symbol;
import org.apache.qpid.proton.amqp.transport.AmqpError;
import org.apache.qpid.proton.amqp.transport.ErrorCondition;

/** An AMQP error for the client. Where it is caught decides whether it ends a send, a link or the connection. */
final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final String condition;

    Refusal(Symbol condition, String description) {
        super(description, null, false, false);
        this.condition = condition.toString();
    }

    /** The client libraries look for these words, and retry a not-found error that lacks them. */
    static Refusal notFound(String entity) {
        return new Refusal(AmqpError.NOT_FOUND, "The messaging entity '%s' could not be found.".formatted(entity));
    }

    static Refusal serverBusy() {
        return new Refusal(
                Symbol.valueOf("com.microsoft:server-busy"), "The namespace is being throttled. Wait and try again.");
    }

    static Refusal badArgument(String description) {
        return new Refusal(Symbol.valueOf("com.microsoft:argument-error"), description);
    }

    static Refusal malformed(String description) {
        return new Refusal(AmqpError.DECODE_ERROR, description);
    }

    static Refusal storageFailed(IOException cause) {
        return new Refusal(AmqpError.INTERNAL_ERROR, "The local hub's storage failed: " + cause.getMessage());
    }

    ErrorCondition toError() {
        return new ErrorCondition(Symbol.valueOf(condition), getMessage());
    }
}
