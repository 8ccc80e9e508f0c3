package io.sessionizer.localtools;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Installs conda-forge's packages into the cache. */
public record CondaForge(Program client) {
    private static final Duration TIMEOUT = Duration.ofMinutes(10);

    /** Present if PATH has a conda client. */
    public static Optional<CondaForge> find() {
        return Program.onPath("micromamba", "mamba", "conda").map(CondaForge::new);
    }

    /** The root of an environment with these packages, each a name or {@code NAME=VERSION}. */
    public Path install(ToolCache cache, String... packages) throws IOException {
        String entry = String.join("-", packages).replace('=', '-') + "-conda-forge-" + System.getProperty("os.arch");
        Path installed = cache.install(entry, packages[0] + " from conda-forge", folder -> {
            String prefix = folder.resolve("env").toString();
            ProcessBuilder create =
                    client.command("create", "-qy", "-p", prefix, "--override-channels", "-c", "conda-forge");
            if (client.executable().endsWith("micromamba")) {
                create.command()
                        .add("--relocate-prefix=" + cache.root().resolve(entry).resolve("env"));
            }
            create.command().addAll(List.of(packages));
            ChildProcess.run(create, folder.resolve("fetch.log"), TIMEOUT);
        });
        return installed.resolve("env");
    }
}
