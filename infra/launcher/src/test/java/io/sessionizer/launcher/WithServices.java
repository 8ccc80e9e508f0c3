package io.sessionizer.launcher;

import java.io.IOException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Points each test's commands at a hub, a Redis and storage of its own. */
abstract class WithServices extends WithCli {
    Services services;

    @BeforeEach
    void openServices() throws IOException {
        services = new Services(cli.folder);
        cli.variables.putAll(services.variables());
    }

    @AfterEach
    void closeServices() {
        cli.close();
        services.close();
    }
}
