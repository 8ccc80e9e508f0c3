package io.sessionizer.launcher.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** {@code connection.env}: the variables of a running {@code dev}, which a shell can source. */
public record ConnectionFile(Path dataFolder) {
    public static final String DEFAULT_FOLDER = ".sessionizer";

    private static final Pattern LINE = Pattern.compile("^export (\\w+)='(.*)'$", Pattern.MULTILINE);
    private static final String QUOTED_QUOTE = "'\\''";

    public Path path() {
        return dataFolder.resolve("connection.env");
    }

    /** Appears whole or not at all, so a script may wait for it. */
    public void write(Map<String, String> variables) throws IOException {
        Path partial = Files.createTempFile(dataFolder, "connection", ".partial");
        Files.write(
                partial,
                new TreeMap<>(variables)
                        .entrySet().stream()
                                .map(variable -> "export %s='%s'"
                                        .formatted(
                                                variable.getKey(),
                                                variable.getValue().replace("'", QUOTED_QUOTE)))
                                .toList());
        Files.move(partial, path(), StandardCopyOption.ATOMIC_MOVE);
    }

    public Map<String, String> read() throws IOException {
        return LINE.matcher(Files.readString(path()))
                .results()
                .collect(Collectors.toMap(
                        line -> line.group(1), line -> line.group(2).replace(QUOTED_QUOTE, "'")));
    }

    public void delete() throws IOException {
        Files.deleteIfExists(path());
    }
}
