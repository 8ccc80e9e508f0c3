package io.sessionizer.launcher.commands;

import io.sessionizer.launcher.cli.PipelineOptions;
import io.sessionizer.launcher.cli.Progress;
import io.sessionizer.service.connect.Connections;
import io.sessionizer.service.event.Slice;
import io.sessionizer.service.hub.Hubs;
import io.sessionizer.service.ingest.EventSender;
import io.sessionizer.service.support.SetupException;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.LineNumberReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "send", description = "Publish events to the input hub.")
public final class SendCommand implements Callable<Integer> {
    @Mixin
    private final PipelineOptions pipeline = new PipelineOptions();

    @Parameters(paramLabel = "FILE", arity = "1..*", description = "Files of JSON Lines, or - for standard input.")
    private List<String> files = List.of();

    private long sent;
    private long refused;

    @Override
    public Integer call() throws IOException {
        long totalBytes = 0;
        for (String file : files) {
            if (!file.equals("-") && !Files.isReadable(Path.of(file))) {
                throw new SetupException("cannot read " + file);
            }
            totalBytes = file.equals("-") || totalBytes < 0 ? -1 : totalBytes + Files.size(Path.of(file));
        }
        try (Hubs hubs = pipeline.connections().hubs();
                Progress progress = new Progress("Sending", totalBytes)) {
            Connections.partitionsOf(hubs, Hubs.INPUT);
            EventSender sender = new EventSender(hubs, Hubs.INPUT);
            for (String file : files) {
                send(file, sender, progress);
            }
            sender.finish();
        }
        System.err.printf(Locale.ROOT, "Sent %,d events.%n", sent);
        return refused > 0 && sent == 0 ? 1 : 0;
    }

    private void send(String file, EventSender sender, Progress progress) throws IOException {
        // Latin-1 carries any bytes through unchanged.
        try (LineNumberReader lines = new LineNumberReader(
                new InputStreamReader(
                        file.equals("-") ? System.in : Files.newInputStream(Path.of(file)),
                        StandardCharsets.ISO_8859_1),
                1 << 16)) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                progress.advance(line.length() + 1L);
                if (line.length() > Hubs.MAX_MESSAGE_BYTES) {
                    System.err.printf(
                            "%s:%d: not sent, for it is over the hub's limit of 1 MB%n", file, lines.getLineNumber());
                    refused++;
                } else if (!line.isBlank()) {
                    sender.add(Slice.of(line.getBytes(StandardCharsets.ISO_8859_1)));
                    sent++;
                }
                if (file.equals("-") && !lines.ready()) {
                    sender.flush();
                }
            }
        }
    }
}
