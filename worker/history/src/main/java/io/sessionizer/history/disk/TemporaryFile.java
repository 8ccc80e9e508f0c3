package io.sessionizer.history.disk;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;

/** Room on disk that no crash leaves behind. */
public final class TemporaryFile {
    private TemporaryFile() {}

    public static FileChannel open() throws IOException {
        return FileChannel.open(
                Files.createTempFile("sessionizer", null),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
    }
}
