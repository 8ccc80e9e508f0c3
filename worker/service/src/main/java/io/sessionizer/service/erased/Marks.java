package io.sessionizer.service.erased;

import com.google.common.base.Splitter;
import io.sessionizer.history.Span;
import io.sessionizer.service.event.Event;
import io.sessionizer.service.event.Parsed;
import io.sessionizer.service.event.Slice;
import io.sessionizer.service.plan.Plan;
import io.sessionizer.windows.Origin;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Looks customers up among marks, whether those hold ids or only hashes of them. */
public final class Marks {
    private static final Pattern BETWEEN_WORDS = Pattern.compile("[\\s\"',:;=&?/\\\\{}\\[\\]]+");
    public static final Marks NONE = of(List.of());

    private final Function<String, Stream<Mark>> ofId;
    private final long until;

    /** No mark reaches past {@code until}, so live traffic needs no look-up. */
    Marks(Function<String, Stream<Mark>> ofId, long until) {
        this.ofId = ofId;
        this.until = until;
    }

    public static Marks of(Collection<Mark> marks) {
        Map<String, List<Mark>> byId = marks.stream().collect(Collectors.groupingBy(Mark::id));
        return new Marks(
                id -> byId.getOrDefault(id, List.of()).stream(),
                marks.stream().mapToLong(mark -> mark.span().until()).max().orElse(Long.MIN_VALUE));
    }

    public boolean isEmpty() {
        return until == Long.MIN_VALUE;
    }

    public Optional<Mark> find(@Nullable String id, Span during, Mark.Kind... kinds) {
        return id == null || during.from() >= until
                ? Optional.empty()
                : ofId.apply(id)
                        .filter(mark -> List.of(kinds).contains(mark.kind())
                                && mark.span().overlaps(during))
                        .findFirst();
    }

    /** What has a user is that user's, whatever its device. */
    public Optional<Mark> ofEvent(Event event) {
        if (event.timestamp() >= until) {
            return Optional.empty();
        }
        return event.userId() != null
                ? find(event.userId(), Span.at(event.timestamp()), Mark.Kind.USER)
                : find(event.anonymousId(), Span.at(event.timestamp()), Mark.Kind.DEVICE, Mark.Kind.VISIT);
    }

    /** The mark of a customer whose id this value is. */
    public Optional<Mark> ofValue(Object value, Span during) {
        return find(value.toString(), during, Mark.Kind.USER, Mark.Kind.DEVICE);
    }

    /** A column's value with no customer's id in it. */
    public @Nullable Object without(@Nullable Object value, Span during) {
        if (value instanceof List<?> list) {
            return list.stream()
                    .filter(element ->
                            element == null || ofValue(element, during).isEmpty())
                    .toList();
        }
        return value == null || ofValue(value, during).isPresent() ? null : value;
    }

    /** Rejected input may have no time. It is its sender's if that can be read, and otherwise anyone's whom it names. */
    public Optional<Mark> ofRejected(Slice payload, long arrival, Plan plan) {
        if (isEmpty()) {
            return Optional.empty();
        }
        Parsed parsed = plan.idReader().read(payload, arrival, Origin.NOWHERE);
        if (parsed instanceof Event sent && (sent.userId() != null || sent.anonymousId() != null)) {
            return sent.userId() != null
                    ? find(sent.userId(), Span.ALWAYS, Mark.Kind.USER)
                    : find(sent.anonymousId(), Span.ALWAYS, Mark.Kind.DEVICE)
                            .or(() -> find(sent.anonymousId(), Span.at(arrival), Mark.Kind.VISIT));
        }
        String text = payload.toString();
        return Stream.concat(
                        Splitter.on('"').splitToStream(text),
                        parsed instanceof Event ? Stream.empty() : BETWEEN_WORDS.splitAsStream(text))
                .distinct()
                .flatMap(word -> ofValue(word, Span.ALWAYS).stream())
                .findFirst();
    }
}
