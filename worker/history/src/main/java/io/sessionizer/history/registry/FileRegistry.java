package io.sessionizer.history.registry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import io.sessionizer.history.disk.Folders;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A registry in a folder, which threads and processes may share. Each entry is the file {@code KIND/NAME}, which only
 * its owner can read: a line of format version and tag, then the value.
 */
public final class FileRegistry implements Registry {
    private static final Pattern HEADER = Pattern.compile("(\\d{1,9}) (\\S+)\n");
    private static final FileAttribute<?> OWNER_ONLY =
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"));

    /** A file lock belongs to the whole process, so its threads take turns here first. */
    private static final Object PROCESS_LOCK = new Object();

    private final Path directory;

    public FileRegistry(Path directory) {
        this.directory = directory;
    }

    @Override
    public Optional<Entry> read(String kind, String name) {
        Path file = folder(kind).resolve(EntryFormat.key(name));
        String content;
        try {
            content = Files.readString(file);
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read " + file, e);
        }
        Matcher header = HEADER.matcher(content);
        if (!header.lookingAt()) {
            throw new IllegalStateException(file + " is damaged: its first line is not a version and a tag");
        }
        EntryFormat.checkVersion(kind, name, Integer.parseInt(header.group(1)));
        return Optional.of(new Entry(content.substring(header.end()), header.group(2)));
    }

    @Override
    public boolean create(String kind, String name, String value) {
        return writeIf(kind, name, value, () -> read(kind, name).isEmpty());
    }

    @Override
    public boolean swap(String kind, String name, String etag, String value) {
        return writeIf(
                kind, name, value, () -> read(kind, name).map(Entry::etag).equals(Optional.of(etag)));
    }

    @Override
    public void put(String kind, String name, String value) {
        writeIf(kind, name, value, () -> true);
    }

    private boolean writeIf(String kind, String name, String value, BooleanSupplier condition) {
        byte[] bytes = EntryFormat.encode(kind, name, value);
        Path folder = folder(kind);
        synchronized (PROCESS_LOCK) {
            try {
                Folders.create(folder);
                try (FileChannel lock = open(folder.resolve(".lock"))) {
                    lock.lock();
                    if (!condition.getAsBoolean()) {
                        return false;
                    }
                    replace(folder, EntryFormat.key(name), bytes);
                    return true;
                }
            } catch (IOException e) {
                throw new UncheckedIOException("Cannot write the %s '%s' in %s".formatted(kind, name, directory), e);
            }
        }
    }

    /** Renames a finished draft into place, so that readers need no lock and a crash leaves a whole value. */
    private static void replace(Path folder, String key, byte[] value) throws IOException {
        Path draft = folder.resolve(".draft");
        try (FileChannel channel = open(draft)) {
            OutputStream out = Channels.newOutputStream(channel);
            out.write((EntryFormat.VERSION + " " + UUID.randomUUID() + "\n").getBytes(UTF_8));
            out.write(value);
            channel.force(true);
        }
        Files.move(draft, folder.resolve(key), StandardCopyOption.ATOMIC_MOVE);
        Folders.sync(folder);
    }

    private static FileChannel open(Path file) throws IOException {
        return FileChannel.open(file, Set.of(CREATE, WRITE, TRUNCATE_EXISTING), OWNER_ONLY);
    }

    private Path folder(String kind) {
        return directory.resolve(EntryFormat.key(kind));
    }
}
