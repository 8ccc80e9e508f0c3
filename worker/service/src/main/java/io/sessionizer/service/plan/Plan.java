package io.sessionizer.service.plan;

import io.sessionizer.service.event.EventReader;
import io.sessionizer.service.event.FieldSlots;
import io.sessionizer.service.event.Ids;
import io.sessionizer.service.event.InputMapping;
import io.sessionizer.service.event.JsonFields;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One version of the config, ready to run. Safe to share between threads. */
public final class Plan {
    private final int version;
    private final List<WindowPlan> windows;
    private final EventReader reader;
    private final EventReader keyReader;

    public Plan(int version, Config config) {
        this.version = version;
        this.windows = List.of(new WindowPlan(0, "sessions", version, config));
        FieldSlots slots = new FieldSlots();
        InputMapping.Source user = source(slots, config.user(), "user_id", "userId");
        InputMapping.Source anonymous = source(slots, null, "anonymous_id", "anonymousId");
        InputMapping.Source channel = source(slots, config.channel(), "channel");
        JsonFields keyFields = new JsonFields(slots.paths());
        InputMapping mapping = new InputMapping(
                user,
                anonymous,
                source(slots, null, "message_id", "messageId"),
                source(slots, null, "event", "type"),
                channel,
                source(slots, config.time(), "timestamp"),
                ZoneOffset.UTC);
        JsonFields allFields = new JsonFields(slots.paths());
        this.reader = new EventReader(mapping, allFields, allFields.slotCount());
        this.keyReader = new EventReader(mapping, keyFields, allFields.slotCount());
    }

    private static InputMapping.Source source(FieldSlots slots, @Nullable String chosen, String... standard) {
        int[] places = (chosen == null ? Stream.of(standard) : Stream.of(chosen))
                .mapToInt(path -> slots.slotOf(List.of(path.split("\\.", -1))))
                .toArray();
        return fields -> {
            for (int place : places) {
                Object value = fields[place];
                if (value != null && !(value instanceof String text && Ids.isNone(text))) {
                    return value;
                }
            }
            return null;
        };
    }

    public int version() {
        return version;
    }

    /** The windows that take events. */
    public List<WindowPlan> windows() {
        return windows;
    }

    public WindowPlan window(int number) {
        return windows.get(number);
    }

    public EventReader reader() {
        return reader;
    }

    /** Reads only what the windows' keys need. */
    public EventReader keyReader() {
        return keyReader;
    }
}
