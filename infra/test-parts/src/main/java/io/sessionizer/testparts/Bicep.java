package io.sessionizer.testparts;

import io.sessionizer.localtools.ChildProcess;
import io.sessionizer.localtools.CondaForge;
import io.sessionizer.localtools.Program;
import io.sessionizer.localtools.ToolCache;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** conda-forge's Bicep compiler. Its version is fixed, because each has other types and other lint rules. */
public final class Bicep {
    private static final Duration TIMEOUT = Duration.ofMinutes(2);

    private Bicep() {}

    /** All that the compiler prints, diagnostics included. It fails on an error. */
    public static String run(Path logFile, String... arguments) throws IOException {
        Path environment = CondaForge.find()
                .orElseThrow(() -> new IOException("The tests fetch Bicep with micromamba, mamba or conda, but none is"
                        + " on PATH. Install one; micromamba is the smallest."))
                .install(ToolCache.ofUser(), "bicep=0.29.47", "dotnet=8");
        // The package's own script works only in an activated environment.
        ProcessBuilder command = new Program(environment.resolve("lib/dotnet/dotnet"))
                .command("exec", environment.resolve("libexec/bicep/bicep.dll").toString());
        command.command().addAll(List.of(arguments));
        return ChildProcess.run(command, logFile, TIMEOUT);
    }
}
