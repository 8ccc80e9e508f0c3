package io.sessionizer.api.store;

import io.sessionizer.api.request.ApiException;
import io.sessionizer.history.TableFiles;
import io.sessionizer.history.Warehouse;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Gives DuckDB history's files as local paths, copying those in storage to a bounded folder. */
final class FileCache {
    /** Files in use, which are not evicted. */
    final class Lease implements AutoCloseable {
        private final List<Copy> held = new ArrayList<>();

        String pathOf(TableFiles.StoredFile file) {
            if (file.location().startsWith("/")) {
                return warehouse.resolve(file.location());
            }
            Copy copy = hold(file);
            held.add(copy);
            return copy.fetch(file).toString();
        }

        @Override
        public void close() {
            synchronized (FileCache.this) {
                held.forEach(copy -> copy.users--);
            }
        }
    }

    private final class Copy {
        final Path path = folder.resolve(UUID.randomUUID() + ".parquet");
        final long bytes;
        int users;
        private boolean fetched;

        Copy(long bytes) {
            this.bytes = bytes;
        }

        synchronized Path fetch(TableFiles.StoredFile file) {
            if (!fetched) {
                try (InputStream in = warehouse
                        .io()
                        .newInputFile(file.location(), file.bytes())
                        .newStream()) {
                    Files.copy(in, path, StandardCopyOption.REPLACE_EXISTING);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
                fetched = true;
            }
            return path;
        }
    }

    private final Warehouse warehouse;
    private final Path folder;
    private final long maxBytes;
    private final Map<String, Copy> copies = new LinkedHashMap<>(16, 0.75f, true);
    private long bytes;

    FileCache(Warehouse warehouse, Path folder, long maxBytes) {
        this.warehouse = warehouse;
        this.folder = folder;
        this.maxBytes = maxBytes;
    }

    /** Deletes the copies of files that history no longer has, which may hold erased rows. */
    void retain(Supplier<Stream<TableFiles.StoredFile>> current) {
        Set<String> stale = locations();
        if (!stale.isEmpty()) {
            current.get().forEach(file -> stale.remove(file.location()));
            evict(stale);
        }
    }

    private synchronized Set<String> locations() {
        return new HashSet<>(copies.keySet());
    }

    private synchronized void evict(Set<String> locations) {
        copies.entrySet().removeIf(copy -> locations.contains(copy.getKey()) && evicted(copy.getValue()));
    }

    private boolean evicted(Copy copy) {
        boolean gone = copy.users == 0 && (copy.path.toFile().delete() || !Files.exists(copy.path));
        bytes -= gone ? copy.bytes : 0;
        return gone;
    }

    private synchronized Copy hold(TableFiles.StoredFile file) {
        Copy copy = copies.get(file.location());
        if (copy == null) {
            makeRoomFor(file.bytes());
            copy = new Copy(file.bytes());
            copies.put(file.location(), copy);
            bytes += copy.bytes;
        }
        copy.users++;
        return copy;
    }

    private void makeRoomFor(long more) {
        for (Iterator<Copy> oldest = copies.values().iterator(); bytes + more > maxBytes; ) {
            if (!oldest.hasNext()) {
                throw new ApiException(
                        503,
                        null,
                        "The query needs more of history at once than the cache holds. Ask for a shorter period.");
            }
            if (evicted(oldest.next())) {
                oldest.remove();
            }
        }
    }
}
