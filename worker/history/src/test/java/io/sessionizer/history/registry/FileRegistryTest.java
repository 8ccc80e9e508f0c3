package io.sessionizer.history.registry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileRegistryTest extends RegistryContract {
    private static final int INCREMENTS = 150;

    @TempDir
    Path folder;

    @Override
    Registry connect() {
        return new FileRegistry(folder);
    }

    @Override
    void writeNewerFormat() throws IOException {
        Files.writeString(folder.resolve("config/main"), "2 tag\na");
    }

    @Test
    void onlyTheOwnerCanRead() throws IOException {
        connect().put("secret", "main", "hush");
        assertThat(Files.getPosixFilePermissions(folder.resolve("secret/main")))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }

    @Test
    void namesADamagedFile() throws IOException {
        connect().put("config", "main", "a");
        Files.writeString(folder.resolve("config/main"), "edited");
        assertThatThrownBy(() -> connect().read("config", "main")).hasMessageContaining("config/main is damaged");
    }

    @Test
    void processesLoseNoUpdate() throws Exception {
        connect().put("counter", "main", "0");
        Process other = new ProcessBuilder(
                        ProcessHandle.current().info().command().orElseThrow(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        OtherProcess.class.getName(),
                        folder.toString())
                .start();
        try {
            assertThat(other.inputReader(UTF_8).readLine()).isEqualTo("ready");
            increment(connect(), INCREMENTS);
            assertThat(other.waitFor()).isZero();
        } finally {
            other.destroy();
        }
        assertThat(connect().read("counter", "main").orElseThrow().value()).isEqualTo(String.valueOf(2 * INCREMENTS));
    }

    static final class OtherProcess {
        public static void main(String[] args) {
            System.out.println("ready");
            increment(new FileRegistry(Path.of(args[0])), INCREMENTS);
        }
    }
}
