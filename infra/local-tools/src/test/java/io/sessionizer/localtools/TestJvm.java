package io.sessionizer.localtools;

import java.nio.file.Path;
import java.util.List;

/** The command that runs a test's main class in another JVM. */
final class TestJvm {
    private TestJvm() {}

    static ProcessBuilder running(Class<?> main, String... arguments) {
        ProcessBuilder command = new Program(Path.of(System.getProperty("java.home"), "bin", "java"))
                .command("-XX:TieredStopAtLevel=1", "-cp", System.getProperty("java.class.path"), main.getName());
        command.command().addAll(List.of(arguments));
        return command;
    }
}
