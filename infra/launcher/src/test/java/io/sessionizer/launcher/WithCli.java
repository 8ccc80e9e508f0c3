package io.sessionizer.launcher;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a folder of its own to run commands in. */
abstract class WithCli {
    Cli cli;

    @BeforeEach
    void openCli(@TempDir Path folder) {
        cli = new Cli(folder);
    }

    @AfterEach
    void closeCli() {
        cli.close();
    }
}
