package io.sessionizer.localhub.log;

import java.io.IOException;
import java.nio.file.Path;

/** A batch is incomplete or fails its checksum. */
final class DamagedLogException extends IOException {
    private static final long serialVersionUID = 1;

    DamagedLogException(Path file, long position) {
        super("%s is damaged at byte %d".formatted(file, position));
    }
}
