package io.sessionizer.localhub;

import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The shape of one hub.
 *
 * @param consumerGroups matched without regard to case, as on Azure
 * @param retention events are kept at least this long
 */
public record HubSpec(int partitions, Set<String> consumerGroups, Duration retention) {
    private static final int MAX_PARTITIONS = 1024;
    static final Duration MAX_RETENTION = Duration.ofDays(36_500);
    private static final String DEFAULT_GROUP = "$Default";
    private static final Pattern GROUP_NAME = Pattern.compile("(?i)\\$default|[a-z0-9][a-z0-9._-]{0,49}");

    public HubSpec {
        if (partitions < 1 || partitions > MAX_PARTITIONS) {
            throw new IllegalArgumentException(
                    "A hub has 1 to %d partitions, not %d".formatted(MAX_PARTITIONS, partitions));
        }
        if (retention.compareTo(Duration.ofMillis(1)) < 0 || retention.compareTo(MAX_RETENTION) > 0) {
            throw new IllegalArgumentException("A hub's retention is between 1 ms and 100 years, not " + retention);
        }
        for (String group : consumerGroups) {
            if (!GROUP_NAME.matcher(group).matches()) {
                throw new IllegalArgumentException(
                        "'%s' is not a consumer group name: use up to 50 letters, digits, '.', '-' and '_'"
                                .formatted(group));
            }
        }
        consumerGroups = Set.copyOf(consumerGroups);
    }

    /** A hub with the group {@code $Default} that keeps events for seven days. */
    public static HubSpec of(int partitions) {
        return new HubSpec(partitions, Set.of(DEFAULT_GROUP), Duration.ofDays(7));
    }

    /** Adds to the consumer groups. */
    public HubSpec withConsumerGroups(String... groups) {
        Set<String> all = new HashSet<>(consumerGroups);
        Collections.addAll(all, groups);
        return new HubSpec(partitions, all, retention);
    }

    public HubSpec withRetention(Duration retention) {
        return new HubSpec(partitions, consumerGroups, retention);
    }

    /** This spec, with whatever partitions and groups {@code earlier} has beyond it. */
    HubSpec keeping(HubSpec earlier) {
        return new HubSpec(Math.max(partitions, earlier.partitions), earlier.consumerGroups, retention)
                .withConsumerGroups(consumerGroups.toArray(String[]::new));
    }
}
