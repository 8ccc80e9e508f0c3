package io.sessionizer.localtools;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** An executable file, with the environment variables that it needs in order to run. */
public record Program(Path executable, Map<String, String> environment) {
    public Program(Path executable) {
        this(executable, Map.of());
    }

    /** The first of these names that is on PATH. */
    public static Optional<Program> onPath(String... names) {
        List<String> folders = List.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator));
        return Stream.of(names)
                .flatMap(name ->
                        folders.stream().map(folder -> Path.of(folder, name).toAbsolutePath()))
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst()
                .map(Program::new);
    }

    public ProcessBuilder command(String... arguments) {
        ProcessBuilder command = new ProcessBuilder(executable.toString());
        command.command().addAll(List.of(arguments));
        command.environment().putAll(environment);
        return command;
    }
}
