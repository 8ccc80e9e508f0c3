package io.sessionizer.localtools;

import java.io.IOException;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds redis-server on PATH, or else fetches it into the cache. */
final class RedisProgram {
    private static final String NAME = "redis-server";

    private RedisProgram() {}

    static Program find(ToolCache cache) throws IOException {
        Optional<Program> installed = Program.onPath(NAME);
        if (installed.isPresent()) {
            return installed.get();
        }
        Optional<CondaForge> conda = CondaForge.find();
        try {
            if (DebianPackage.canFetch()) {
                return DebianPackage.fetch(cache, NAME, "redis-tools").program("usr/bin/" + NAME);
            }
            if (conda.isPresent()) {
                return new Program(
                        conda.get().install(cache, NAME).resolve("bin").resolve(NAME));
            }
        } catch (IOException e) {
            throw new IOException("%s\nFetching it into %s failed: %s".formatted(advice(), cache.root(), e), e);
        }
        throw new IOException(advice());
    }

    private static String advice() {
        String command = Stream.of(
                        new Install("apt-get", "sudo apt-get install redis-server"),
                        new Install("dnf", "sudo dnf install /usr/bin/redis-server"),
                        new Install("zypper", "sudo zypper install redis"),
                        new Install("pacman", "sudo pacman -S redis"),
                        new Install("apk", "sudo apk add redis"))
                .filter(install -> Program.onPath(install.packageManager()).isPresent())
                .map(Install::command)
                .findFirst()
                .orElse("brew install redis");
        return NAME + " is not on PATH. Install it with: " + command;
    }

    private record Install(String packageManager, String command) {}
}
