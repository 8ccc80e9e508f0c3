package io.sessionizer.localhub;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Keeps a second server, in this process or another, out of a directory. */
final class DirectoryLock implements Closeable {
    /** Closing any channel to a file drops the process's lock on it, so a second one must never be opened. */
    private static final Set<Path> HELD_HERE = ConcurrentHashMap.newKeySet();

    private final Path file;
    private @Nullable FileChannel channel;

    static DirectoryLock acquire(Path directory) throws IOException {
        DirectoryLock lock = new DirectoryLock(directory.toRealPath().resolve(".lock"));
        if (HELD_HERE.add(lock.file)) {
            boolean locked = false;
            try {
                lock.channel = FileChannel.open(lock.file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
                locked = lock.channel.tryLock() != null;
                if (locked) {
                    return lock;
                }
            } finally {
                if (!locked) {
                    lock.close();
                }
            }
        }
        throw new IOException("Another local hub is already using " + directory);
    }

    private DirectoryLock(Path file) {
        this.file = file;
    }

    @Override
    public void close() throws IOException {
        try {
            if (channel != null) {
                channel.close();
            }
        } finally {
            HELD_HERE.remove(file);
        }
    }
}
