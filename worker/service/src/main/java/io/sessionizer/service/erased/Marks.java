package io.sessionizer.service.erased;

import com.google.common.base.Splitter;
import io.sessionizer.history.Span;
import io.sessionizer.service.event.Event;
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
    public Optional<Mark> ofOwner(@Nullable String user, @Nullable String device, Span during) {
        return user != null
                ? find(user, during, Mark.Kind.USER)
                : find(device, during, Mark.Kind.DEVICE, Mark.Kind.VISIT);
    }

    public boolean covers(Event event) {
        return event.timestamp() < until
                && ofOwner(event.userId(), event.anonymousId(), Span.at(event.timestamp()))
                        .isPresent();
    }

    /** The mark of a customer whose id this value is. */
    public Optional<Mark> ofValue(Object value) {
        return find(value.toString(), Span.ALWAYS, Mark.Kind.USER, Mark.Kind.DEVICE);
    }

    /** Rejected input may have no time. It is its sender's if that can be read, and otherwise anyone's whom it names. */
    public Optional<Mark> ofRejected(Slice payload, long arrival, Plan plan) {
        if (isEmpty()) {
            return Optional.empty();
        }
        if (plan.idReader().read(payload, arrival, Origin.NOWHERE) instanceof Event sent
                && (sent.userId() != null || sent.anonymousId() != null)) {
            return sent.userId() != null
                    ? find(sent.userId(), Span.ALWAYS, Mark.Kind.USER)
                    : find(sent.anonymousId(), Span.ALWAYS, Mark.Kind.DEVICE)
                            .or(() -> find(sent.anonymousId(), Span.at(arrival), Mark.Kind.VISIT));
        }
        String text = payload.toString();
        return Stream.concat(Splitter.on('"').splitToStream(text), BETWEEN_WORDS.splitAsStream(text))
                .distinct()
                .flatMap(word -> ofValue(word).stream())
                .findFirst();
    }
}
