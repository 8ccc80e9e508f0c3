package io.sessionizer.launcher.commands;

import io.sessionizer.launcher.cli.ConfigOptions;
import io.sessionizer.launcher.cli.InputFiles;
import io.sessionizer.launcher.cli.Progress;
import io.sessionizer.service.backfill.Backfill;
import io.sessionizer.service.backfill.IcebergOutput;
import io.sessionizer.service.backfill.JsonLinesOutput;
import io.sessionizer.service.ingest.FileReport;
import io.sessionizer.service.plan.Plan;
import io.sessionizer.service.plan.WindowPlan;
import io.sessionizer.service.support.SetupException;
import io.sessionizer.service.support.Spelling;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "backfill", description = "Turn files into sessions.")
public final class BackfillCommand implements Callable<Integer> {
    @Mixin
    private final ConfigOptions options = new ConfigOptions();

    @Parameters(
            paramLabel = "FILE",
            arity = "1..*",
            description = "Files or folders in any order, or - for standard input.")
    private List<String> names = List.of();

    @Option(
            names = "--out",
            paramLabel = "-|DIR",
            description = "JSON Lines on stdout (the default), or Iceberg tables in DIR/WINDOW.")
    private String out = "-";

    @Option(names = "--window", paramLabel = "NAME", description = "Only this window.")
    private @Nullable String only;

    @Option(names = "--rows", description = "Each event with its session's id and bounds, in place of the sessions.")
    private boolean rows;

    @Override
    public Integer call() throws IOException {
        Plan plan = Plan.of(options.config());
        List<WindowPlan> windows = chosenWindows(plan);
        List<String> files = InputFiles.expand(names);
        if (out.equals("-")) {
            return run(
                    new Backfill(plan, windows, new JsonLinesOutput(new FileOutputStream(FileDescriptor.out), rows)),
                    files);
        }
        try (IcebergOutput tables = new IcebergOutput(Path.of(out), windows, rows)) {
            return run(new Backfill(plan, windows, tables), files);
        }
    }

    private static int run(Backfill backfill, List<String> files) throws IOException {
        FileReport report;
        try (Progress progress = new Progress("Reading", InputFiles.totalBytes(files))) {
            report = backfill.run(files, progress::advance);
        }
        report.lines().forEach(System.err::println);
        if (report.allRejected()) {
            return 1;
        }
        backfill.summary(report).forEach(System.err::println);
        return 0;
    }

    private List<WindowPlan> chosenWindows(Plan plan) {
        List<WindowPlan> chosen = plan.windows().stream()
                .filter(window -> only == null || window.name().equals(only))
                .toList();
        if (only != null && chosen.isEmpty()) {
            throw new SetupException("--window: there is no window '%s'. %s"
                    .formatted(
                            only,
                            Spelling.suggest(
                                    only,
                                    plan.windows().stream()
                                            .map(WindowPlan::name)
                                            .toList())));
        }
        return chosen;
    }
}
