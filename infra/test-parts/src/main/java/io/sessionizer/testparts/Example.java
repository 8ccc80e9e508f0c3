package io.sessionizer.testparts;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A folder of {@code docs/examples}. Its expected rows name only the columns that matter to it. */
public record Example(Path folder) {
    private static final ObjectMapper JSON = new ObjectMapper();

    public static List<Example> all() throws IOException {
        try (Stream<Path> folders = Files.list(Path.of("../../docs/examples").toRealPath())) {
            return folders.filter(Files::isDirectory).sorted().map(Example::new).toList();
        }
    }

    public Path config() {
        return folder.resolve("sessionizer.yaml");
    }

    public Path events() {
        return folder.resolve("events.jsonl");
    }

    public List<Map<String, Object>> expected() throws IOException {
        return parse(Files.readString(folder.resolve("expected.jsonl")));
    }

    /** The early results and branches of a live run, in order, if the example lists them. */
    public Optional<List<Map<String, Object>>> live() throws IOException {
        Path file = folder.resolve("live.jsonl");
        return Files.exists(file) ? Optional.of(parse(Files.readString(file))) : Optional.empty();
    }

    public static List<Map<String, Object>> parse(String jsonLines) throws IOException {
        return JSON.readerForMapOf(Object.class)
                .<Map<String, Object>>readValues(jsonLines)
                .readAll();
    }

    /** Each row cut to the columns of its counterpart, with numbers and times as JSON has them. */
    public static List<Map<String, Object>> like(List<Map<String, Object>> expected, List<Map<String, Object>> rows)
            throws IOException {
        StringBuilder lines = new StringBuilder();
        for (int i = 0; i < rows.size(); i++) {
            Map<String, Object> row = new HashMap<>(rows.get(i));
            row.keySet().retainAll(i < expected.size() ? expected.get(i).keySet() : row.keySet());
            row.replaceAll((name, value) ->
                    value instanceof Instant ? value.toString() : value instanceof Number ? plain(value) : value);
            lines.append(JSON.writeValueAsString(row));
        }
        return parse(lines.toString());
    }

    private static BigDecimal plain(Object number) {
        return new BigDecimal(
                new BigDecimal(number.toString()).stripTrailingZeros().toPlainString());
    }

    @Override
    public String toString() {
        return String.valueOf(folder.getFileName());
    }
}
