package io.sessionizer.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Spec;

@Command(
        name = "compare",
        description = "Sessionizer beside Flink and DuckDB. With no job named, runs each with the options given.",
        subcommands = {StreamRace.class, SendRace.class, BackfillRace.class})
final class Compare implements Callable<Integer> {
    @Spec
    @SuppressWarnings("NullAway.Init")
    private CommandLine.Model.CommandSpec spec;

    @CommandLine.Unmatched
    private List<String> options = new ArrayList<>();

    @Override
    public Integer call() {
        for (CommandLine job : spec.subcommands().values()) {
            System.out.println("== " + job.getCommandName());
            int status = new CommandLine(job.<Object>getCommand())
                    .setCaseInsensitiveEnumValuesAllowed(true)
                    .execute(options.toArray(String[]::new));
            if (status != 0) {
                return status;
            }
        }
        return 0;
    }
}
