package io.sessionizer.service.support;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.base.Throwables;
import java.util.regex.Pattern;

/** Failures in one line. */
public final class Failures {
    private static final Pattern SECRET = Pattern.compile("(?i)\\b(sig|\\w*key|password)=[^;&\\s\"']+");

    private Failures() {}

    public static String describe(Throwable failure) {
        Throwable root = Throwables.getRootCause(failure);
        String message = requireNonNullElse(root.getMessage(), root.getClass().getSimpleName());
        String line = message.replaceFirst("(?s),? errorContext\\[.*", "").replaceAll("\\s+", " ");
        return Ascii.truncate(SECRET.matcher(line).replaceAll("$1=..."), 300, "...");
    }
}
