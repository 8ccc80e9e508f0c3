package io.sessionizer.localtools;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The part of a log file that one run of a program wrote. */
record ProcessLog(Path file, long start) {
    private static final int ENDING_LINES = 15;

    static ProcessLog appendingTo(Path file) throws IOException {
        return new ProcessLog(file, Files.exists(file) ? Files.size(file) : 0);
    }

    String text() throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            in.skipNBytes(start);
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    String ending() throws IOException {
        List<String> lines = text().lines().toList();
        return String.join("\n", lines.subList(Math.max(0, lines.size() - ENDING_LINES), lines.size()));
    }
}
