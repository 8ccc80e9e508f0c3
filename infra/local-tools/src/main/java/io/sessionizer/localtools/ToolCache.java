package io.sessionizer.localtools;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** The folder that keeps fetched programs. An entry is either whole or absent, whoever else is installing it. */
public record ToolCache(Path root) {
    /** Fills an empty folder, which is moved once it is complete. */
    @FunctionalInterface
    public interface Installer {
        void installInto(Path folder) throws IOException;
    }

    public ToolCache {
        root = root.toAbsolutePath();
    }

    /** SESSIONIZER_CACHE, else XDG_CACHE_HOME/sessionizer, else ~/.cache/sessionizer. */
    public static ToolCache ofUser() {
        return of(System.getenv());
    }

    static ToolCache of(Map<String, String> environment) {
        Path home = folder(environment, "HOME").orElse(Path.of(System.getProperty("user.home")));
        Path caches = folder(environment, "XDG_CACHE_HOME").orElse(home.resolve(".cache"));
        return new ToolCache(folder(environment, "SESSIONIZER_CACHE").orElse(caches.resolve("sessionizer")));
    }

    private static Optional<Path> folder(Map<String, String> environment, String variable) {
        return Optional.ofNullable(environment.get(variable))
                .filter(value -> !value.isEmpty())
                .map(Path::of);
    }

    /** The entry's folder. If it is absent, says on stderr that {@code what} is being fetched, and installs it. */
    public Path install(String entry, String what, Installer installer) throws IOException {
        Path folder = root.resolve(entry);
        if (Files.isDirectory(folder)) {
            return folder;
        }
        Files.createDirectories(root);
        // A file lock keeps other processes out, but not other threads.
        synchronized (ToolCache.class) {
            try (FileChannel lock = FileChannel.open(root.resolve(entry + ".lock"), CREATE, WRITE)) {
                lock.lock();
                if (!Files.isDirectory(folder)) {
                    System.err.println("Fetching " + what + " into " + root + " (first use only)...");
                    Path partial = root.resolve(entry + ".partial");
                    Folders.delete(partial);
                    installer.installInto(Files.createDirectory(partial));
                    Files.move(partial, folder, ATOMIC_MOVE);
                }
            }
        }
        return folder;
    }
}
