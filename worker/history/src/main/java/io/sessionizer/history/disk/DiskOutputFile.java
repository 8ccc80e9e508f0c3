package io.sessionizer.history.disk;

import static java.util.Objects.requireNonNull;

import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.UUID;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;

/** A file that appears whole, and is on disk, once its stream is closed, so a commit never outlives the files it names. */
record DiskOutputFile(Path path) implements OutputFile {
    @Override
    public PositionOutputStream create() {
        if (Files.exists(path)) {
            throw new AlreadyExistsException("%s already exists", path);
        }
        return createOrOverwrite();
    }

    @Override
    public PositionOutputStream createOrOverwrite() {
        try {
            return new SyncedStream(path);
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot create " + path, e);
        }
    }

    @Override
    public String location() {
        return path.toString();
    }

    @Override
    public InputFile toInputFile() {
        return org.apache.iceberg.Files.localInput(path.toFile());
    }

    private static final class SyncedStream extends PositionOutputStream {
        private final Path path;
        private final Path draft;
        private final Path folder;
        private final FileOutputStream file;
        private final OutputStream buffered;
        private long position;
        private boolean closed;

        SyncedStream(Path path) throws IOException {
            folder = requireNonNull(path.getParent());
            Folders.create(folder);
            this.path = path;
            draft = folder.resolve("." + path.getFileName() + "." + UUID.randomUUID());
            file = new FileOutputStream(draft.toFile());
            buffered = new BufferedOutputStream(file);
        }

        @Override
        public long getPos() {
            return position;
        }

        @Override
        public void write(int b) throws IOException {
            buffered.write(b);
            position++;
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            buffered.write(bytes, offset, length);
            position += length;
        }

        @Override
        public void close() throws IOException {
            if (closed) {
                return;
            }
            closed = true;
            try (file) {
                buffered.flush();
                file.getFD().sync();
            }
            Files.move(draft, path, StandardCopyOption.ATOMIC_MOVE);
            Folders.sync(folder);
        }
    }
}
