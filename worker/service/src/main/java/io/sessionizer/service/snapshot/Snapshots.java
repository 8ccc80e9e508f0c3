package io.sessionizer.service.snapshot;

import io.sessionizer.history.registry.Registry;
import io.sessionizer.service.state.ShardProgress;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.apache.iceberg.io.FileIO;

/** Each shard's latest snapshot. Its checkpoint in Table storage names it, and only ever moves forward. */
public record Snapshots(Registry registry, FileIO io, String root) {
    private static final String KIND = "snapshot";

    public Optional<Snapshot> latest(int shard) {
        return registry.read(KIND, Integer.toString(shard)).map(entry -> Snapshot.fromText(entry.value()));
    }

    /** History must hold every row through the progress's position, for a restored shard stages none of them again. */
    public void publish(int shard, Draft draft, ShardProgress progress) {
        String folder = "shard-" + shard + "/" + UUID.randomUUID();
        Snapshot next = new Snapshot(
                folder, draft.forEachPart((bytes, part) -> write(location(folder, part), bytes)), progress);
        String name = Integer.toString(shard);
        while (true) {
            Optional<Registry.Entry> stored = registry.read(KIND, name);
            Optional<Snapshot> current = stored.map(entry -> Snapshot.fromText(entry.value()));
            if (current.isPresent() && current.get().sequence() >= next.sequence()) {
                // A refused swap may have been our own, sent twice.
                current.filter(newer -> !newer.folder().equals(folder)).ifPresent(newer -> delete(next));
                return;
            }
            if (stored.isEmpty()
                    ? registry.create(KIND, name, next.toText())
                    : registry.swap(KIND, name, stored.get().etag(), next.toText())) {
                current.ifPresent(this::delete);
                return;
            }
        }
    }

    public void readPart(Snapshot snapshot, int part, BiConsumer<byte[], byte[]> eachKeyAndState) {
        try (InputStream in = io.newInputFile(location(snapshot.folder(), part)).newStream()) {
            Draft.readPart(in.readAllBytes(), eachKeyAndState);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void write(String location, byte[] bytes) {
        try (OutputStream out = io.newOutputFile(location).create()) {
            out.write(bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void delete(Snapshot snapshot) {
        IntStream.range(0, snapshot.parts()).forEach(part -> io.deleteFile(location(snapshot.folder(), part)));
    }

    private String location(String folder, int part) {
        return root + "/" + folder + "-" + part;
    }
}
