package io.sessionizer.localhub;

import io.sessionizer.localhub.log.Stamp;
import io.sessionizer.localhub.log.StartPosition;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.qpid.proton.amqp.DescribedType;
import org.apache.qpid.proton.amqp.Symbol;
import org.apache.qpid.proton.amqp.messaging.Source;
import org.apache.qpid.proton.amqp.transport.Attach;
import org.jspecify.annotations.Nullable;

/**
 * What a consumer asks for when it attaches to a partition.
 *
 * @param ownerLevel null for a plain reader
 * @param tracksLastEvent whether each event should also say where the partition ends
 */
record ReadRequest(StartPosition start, @Nullable Long ownerLevel, boolean tracksLastEvent) {
    private static final Symbol OWNER_LEVEL = Symbol.valueOf("com.microsoft:epoch");
    private static final Symbol TRACK_LAST_EVENT = Symbol.valueOf("com.microsoft:enable-receiver-runtime-metric");
    private static final Symbol SELECTOR_FILTER = Symbol.valueOf("apache.org:selector-filter:string");
    private static final Pattern SELECTOR =
            Pattern.compile("amqp\\.annotation\\.(\\S+) *(>=?) *'(@latest|-?\\d{1,18})'");

    static ReadRequest of(Attach attach, Stamp last) {
        Long ownerLevel =
                attach.getProperties() != null && attach.getProperties().get(OWNER_LEVEL) instanceof Number n
                        ? Long.valueOf(n.longValue())
                        : null;
        Symbol[] wanted = attach.getDesiredCapabilities();
        StartPosition start = attach.getSource() instanceof Source source
                        && source.getFilter() != null
                        && source.getFilter().get(SELECTOR_FILTER) instanceof DescribedType selector
                ? parse(String.valueOf(selector.getDescribed()), last)
                : StartPosition.EARLIEST;
        return new ReadRequest(
                start, ownerLevel, wanted != null && Arrays.asList(wanted).contains(TRACK_LAST_EVENT));
    }

    private static StartPosition parse(String selector, Stamp last) {
        Matcher parts = SELECTOR.matcher(selector);
        if (!parts.matches()) {
            throw notAPosition(selector);
        }
        if (parts.group(3).equals("@latest")) {
            return new StartPosition(StartPosition.Field.SEQUENCE, last.sequence());
        }
        StartPosition.Field field = switch (parts.group(1)) {
            case StoredEvent.SEQUENCE_NUMBER -> StartPosition.Field.SEQUENCE;
            case StoredEvent.OFFSET -> StartPosition.Field.OFFSET;
            case StoredEvent.ENQUEUED_TIME -> StartPosition.Field.ENQUEUED_TIME;
            default -> throw notAPosition(selector);
        };
        long value = Long.parseLong(parts.group(3));
        StartPosition start = new StartPosition(field, parts.group(2).equals(">=") ? value - 1 : value);
        if (start.isBeyond(last)) { // Waiting for it would silently skip the events in between.
            throw Refusal.badArgument("The position %s is past the last event (sequence number %d, offset %d)."
                    .formatted(selector, last.sequence(), last.offset()));
        }
        return start;
    }

    private static Refusal notAPosition(String selector) {
        return Refusal.badArgument("%s is not an event position.".formatted(selector));
    }
}
