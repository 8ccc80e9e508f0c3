package io.sessionizer.service.plan;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.sessionizer.history.registry.Registry;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Every config that the pipeline has run, by version, so that a replay applies each where it applied before. */
public final class Plans {
    private static final String KIND = "config";
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Registry registry;
    private final Map<Integer, Plan> compiled = new ConcurrentHashMap<>();

    public Plans(Registry registry) {
        this.registry = registry;
    }

    /** Stores the config as the next version, unless it is the latest already. */
    public Plan adopt(Config config) {
        String text = JSON.valueToTree(config).toString();
        for (int version = 1; ; version++) {
            boolean same = registry.readOrCreate(KIND, Integer.toString(version), () -> text)
                    .equals(text);
            if (same && registry.read(KIND, Integer.toString(version + 1)).isEmpty()) {
                return version(version);
            }
        }
    }

    public Plan version(int version) {
        return compiled.computeIfAbsent(version, unused -> {
            try {
                return new Plan(
                        version,
                        JSON.readValue(
                                registry.read(KIND, Integer.toString(version))
                                        .orElseThrow()
                                        .value(),
                                Config.class));
            } catch (JsonProcessingException e) {
                throw new UncheckedIOException(e);
            }
        });
    }
}
