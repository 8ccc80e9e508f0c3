package io.sessionizer.service.plan;

import com.google.common.base.Preconditions;
import io.sessionizer.service.config.Setting;
import io.sessionizer.service.hub.Hubs;
import java.util.Locale;
import java.util.Set;

/** Reads the name of a hub. */
final class HubNames {
    private HubNames() {}

    /** In lower case, for Event Hubs ignores case and its scaler does not. */
    static String read(Setting setting, Set<String> taken) {
        return setting.parse(
                text -> {
                    String name = text.toLowerCase(Locale.ROOT);
                    Preconditions.checkArgument(
                            name.matches("[a-z0-9]([a-z0-9._-]{0,250}[a-z0-9])?"),
                            "'%s' is not a hub's name. Use letters, digits, '.', '-' and '_'.",
                            text);
                    Preconditions.checkArgument(
                            !taken.contains(name),
                            "the pipeline uses the hub '%s' for something else. Choose another.",
                            text);
                    return name;
                },
                Hubs.OUTPUT);
    }
}
