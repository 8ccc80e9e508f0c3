package io.sessionizer.service.plan;

import io.sessionizer.history.TableShape;
import io.sessionizer.service.event.Event;
import io.sessionizer.windows.Aggregate;
import io.sessionizer.windows.Codec;
import io.sessionizer.windows.EndReason;
import io.sessionizer.windows.Key;
import io.sessionizer.windows.Result;
import io.sessionizer.windows.Rules;
import io.sessionizer.windows.SessionShape;
import io.sessionizer.windows.Trigger;
import io.sessionizer.windows.WindowId;
import io.sessionizer.windows.bytes.ByteReader;
import io.sessionizer.windows.bytes.ByteWriter;
import io.sessionizer.windows.row.Column;
import io.sessionizer.windows.row.ColumnType;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One window of the config: its key, its rules and its rows. */
public final class WindowPlan {
    private static final Aggregate<Event, Totals> TOTALS = new Aggregate<>() {
        @Override
        public Totals empty() {
            return new Totals(Long.MAX_VALUE, "");
        }

        @Override
        public Totals add(Totals total, Event event) {
            return event.anonymousId() == null
                    ? total
                    : merge(total, new Totals(event.timestamp(), event.anonymousId()));
        }

        @Override
        public Totals merge(Totals total, Totals other) {
            return (total.at() != other.at()
                            ? total.at() < other.at()
                            : total.anonymousId().compareTo(other.anonymousId()) < 0)
                    ? total
                    : other;
        }
    };

    private final int number;
    private final int configVersion;
    private final Rules<Event, Totals> rules;
    private final TableShape table;

    WindowPlan(int number, String name, int configVersion, Config config) {
        this.number = number;
        this.configVersion = configVersion;
        long day = Duration.ofDays(1).toMillis();
        this.rules = new Rules<>(
                name,
                new SessionShape(config.timeoutMillis(), day),
                config.latenessMillis(),
                false,
                day,
                Trigger.NONE,
                TOTALS,
                List.of());
        this.table = new TableShape(
                name,
                List.of(
                        Column.of("window", ColumnType.TEXT),
                        Column.of("session_id", ColumnType.TEXT),
                        Column.of("user_id", ColumnType.TEXT),
                        Column.of("anonymous_id", ColumnType.TEXT),
                        Column.of("channel", ColumnType.TEXT),
                        Column.of("started_at", ColumnType.TIMESTAMP),
                        Column.of("ended_at", ColumnType.TIMESTAMP),
                        Column.of("event_count", ColumnType.INTEGER),
                        Column.of("duration_ms", ColumnType.INTEGER),
                        Column.of("end_reason", ColumnType.TEXT),
                        Column.of("late", ColumnType.BOOLEAN),
                        Column.of("revision", ColumnType.INTEGER),
                        Column.of("config_version", ColumnType.INTEGER),
                        Column.listOf("merged_ids", ColumnType.TEXT),
                        Column.listOf("branches", ColumnType.TEXT)),
                "started_at",
                Set.of("session_id"));
    }

    /** Names the window in stored state. It never changes. */
    public int number() {
        return number;
    }

    public String name() {
        return rules.name();
    }

    public TableShape table() {
        return table;
    }

    public @Nullable Key keyOf(Event event) {
        if (event.userId() == null && event.anonymousId() == null) {
            return null;
        }
        return Key.of(event.userId(), event.userId() == null ? event.anonymousId() : null, event.channel());
    }

    public Rules<Event, Totals> rules() {
        return rules;
    }

    public Codec<Totals> codec() {
        return new Codec<>() {
            @Override
            public void write(Totals value, ByteWriter out) {
                out.signed(value.at());
                out.text(value.anonymousId());
            }

            @Override
            public Totals read(ByteReader in) {
                return new Totals(in.signed(), in.text());
            }
        };
    }

    /** In the order of the table's columns. */
    public @Nullable Object[] row(Result<Totals> result) {
        List<@Nullable String> key = result.key().parts();
        EndReason reason = result.endReason();
        return new @Nullable Object[] {
            name(),
            result.id().toString(),
            key.get(0),
            result.total().anonymousId().isEmpty() ? null : result.total().anonymousId(),
            key.get(2),
            result.start(),
            result.end(),
            result.eventCount(),
            result.end() - result.start(),
            reason == null ? null : reason.name().toLowerCase(Locale.ROOT),
            result.late(),
            (long) result.revision(),
            (long) configVersion,
            result.mergedIds().stream().map(WindowId::toString).toList(),
            List.of()
        };
    }
}
