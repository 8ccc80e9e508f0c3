package io.sessionizer.windows;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Durations as people write them: {@code 500ms}, {@code 5s}, {@code 30m}, {@code 24h}, {@code 7d}, {@code 1h30m}. */
public final class Durations {
    private static final Duration LONGEST = Duration.ofDays(36_500);
    private static final Pattern PART = Pattern.compile("\\s*(\\d{1,15}(?:\\.\\d{1,9})?)\\s*([a-z]+)\\s*");

    private enum Unit {
        DAY(86_400_000, "d|days?"),
        HOUR(3_600_000, "h|hrs?|hours?"),
        MINUTE(60_000, "m|mins?|minutes?"),
        SECOND(1_000, "s|secs?|seconds?"),
        MILLISECOND(1, "ms|millis|milliseconds?");

        final long millis;
        final String spellings;

        Unit(long millis, String spellings) {
            this.millis = millis;
            this.spellings = spellings;
        }
    }

    private Durations() {}

    public static Duration parse(String text) {
        if (Pattern.compile("\\d\\s*M\\b").matcher(text).find()) {
            throw new IllegalArgumentException(
                    "'%s' could be minutes or months; write m for minutes, or a number of days".formatted(text));
        }
        Matcher part = PART.matcher(text.toLowerCase(Locale.ROOT));
        BigDecimal millis = BigDecimal.ZERO;
        do {
            if (!part.lookingAt()) {
                throw notADuration(text);
            }
            Unit unit = Stream.of(Unit.values())
                    .filter(candidate -> part.group(2).matches(candidate.spellings))
                    .findFirst()
                    .orElseThrow(() -> notADuration(text));
            millis = millis.add(new BigDecimal(part.group(1)).multiply(BigDecimal.valueOf(unit.millis)));
            part.region(part.end(), part.regionEnd());
        } while (part.regionStart() < part.regionEnd());
        if (millis.compareTo(BigDecimal.valueOf(LONGEST.toMillis())) > 0) {
            throw new IllegalArgumentException("'%s' is longer than 100 years".formatted(text));
        }
        return Duration.ofMillis(millis.longValue());
    }

    public static String format(Duration duration) {
        StringBuilder text = new StringBuilder();
        long left = duration.toMillis();
        for (Unit unit : Unit.values()) {
            if (left >= unit.millis) {
                text.append(left / unit.millis).append(unit.spellings, 0, unit.spellings.indexOf('|'));
                left %= unit.millis;
            }
        }
        return text.isEmpty() ? "0s" : text.toString();
    }

    private static IllegalArgumentException notADuration(String text) {
        return new IllegalArgumentException(
                "'%s' is not a duration; write a number and a unit, such as 500ms, 5s, 30m, 24h or 7d".formatted(text));
    }
}
