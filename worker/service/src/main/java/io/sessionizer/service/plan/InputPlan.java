package io.sessionizer.service.plan;

import io.sessionizer.service.config.Setting;
import io.sessionizer.service.event.BadFieldException;
import io.sessionizer.service.event.EventReader;
import io.sessionizer.service.event.StandardField;
import io.sessionizer.service.hub.Hubs;
import java.util.Collection;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The config's {@code input}: which hub to read, and where an event's standard fields come from. */
public final class InputPlan {
    static final List<String> SETTINGS = Stream.concat(
                    Stream.of("hub", "consumer_group"),
                    Stream.of(StandardField.values()).map(StandardField::label))
            .toList();

    private record Mapping(Formula formula, Set<List<String>> paths) {}

    private final String hub;
    private final String consumerGroup;
    private final Formulas formulas;
    private final Map<StandardField, Mapping> mappings = new EnumMap<>(StandardField.class);

    InputPlan(Setting input, Formulas formulas) {
        this.formulas = formulas;
        input.allowing(SETTINGS);
        hub = HubNames.read(input.get("hub", Hubs.INPUT), Set.of(Hubs.SHARDS, Hubs.OUTPUT));
        consumerGroup = input.get("consumer_group", Hubs.DEFAULT_GROUP).text();
        for (StandardField field : StandardField.values()) {
            EventScope scope = new EventScope(formulas.slots, false);
            input.find(field.label())
                    .ifPresent(setting ->
                            mappings.put(field, new Mapping(formulas.value(setting, scope), scope.usedPaths)));
        }
    }

    public String hub() {
        return hub;
    }

    public String consumerGroup() {
        return consumerGroup;
    }

    /** The expression that gives the field, or nothing. */
    public String textOf(StandardField field) {
        Mapping mapping = mappings.get(field);
        return mapping == null ? "" : mapping.formula().text();
    }

    List<List<String>> pathsOf(StandardField field) {
        Mapping mapping = mappings.get(field);
        return mapping == null ? List.of() : List.copyOf(mapping.paths());
    }

    /** Every name under which an expression can reach one of the two ids. */
    Set<String> namesOf(StandardField id) {
        return Stream.concat(
                        pathsOf(id).stream().map(path -> String.join(".", path)),
                        Stream.of(EventScope.IDENTITY, id.label()))
                .collect(Collectors.toSet());
    }

    /** A reader of these standard fields and these other paths, which skips all else. */
    EventReader reader(Set<StandardField> fields, Collection<List<String>> otherPaths) {
        Map<StandardField, EventReader.Source> sources = new EnumMap<>(StandardField.class);
        Set<List<String>> paths = new LinkedHashSet<>(otherPaths);
        mappings.forEach((field, mapping) -> {
            if (fields.contains(field)) {
                sources.put(field, slots -> mapping.formula().value(slots, InputPlan::rejectEvent));
                paths.addAll(mapping.paths());
            }
        });
        return new EventReader(sources, formulas.zone, formulas.slots, paths);
    }

    private static void rejectEvent(String setting, String cause) {
        throw new BadFieldException(setting + " failed: " + cause);
    }
}
