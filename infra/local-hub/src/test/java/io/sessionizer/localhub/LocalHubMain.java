package io.sessionizer.localhub;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Runs a local hub as a process of its own, and prints its connection string once it is ready. */
public final class LocalHubMain {
    private static final String USAGE = "Usage: LocalHubMain DIRECTORY PORT [NAME:PARTITIONS[:GROUP,GROUP]]...";
    private static final Pattern HUB = Pattern.compile("([^:]+):(\\d{1,9})(?::([^:]+))?");

    private LocalHubMain() {}

    public static void main(String[] args) {
        try {
            System.out.println(start(args).connectionString());
        } catch (IOException | UncheckedIOException | IllegalArgumentException e) {
            System.err.println(e.getMessage());
            System.exit(1);
        }
    }

    private static LocalHub start(String[] args) throws IOException {
        if (args.length < 2 || !args[1].matches("\\d{1,5}")) {
            throw new IllegalArgumentException(USAGE);
        }
        LocalHub hub = LocalHub.start(Path.of(args[0]), Integer.parseInt(args[1]));
        Runtime.getRuntime().addShutdownHook(new Thread(hub::close));
        for (String description : Arrays.copyOfRange(args, 2, args.length)) {
            Matcher parts = HUB.matcher(description);
            if (!parts.matches()) {
                throw new IllegalArgumentException("'%s' does not describe a hub. %s".formatted(description, USAGE));
            }
            String[] groups =
                    parts.group(3) == null ? new String[0] : parts.group(3).split(",", -1);
            hub.createHub(
                    parts.group(1), HubSpec.of(Integer.parseInt(parts.group(2))).withConsumerGroups(groups));
        }
        return hub;
    }
}
