package io.sessionizer.engines;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Preconditions;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Compares rows of JSON by value, since each engine spells numbers and times in its own way. */
final class Rows {
    static final ObjectMapper JSON = new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

    private static final Pattern TIME = Pattern.compile("\\d{4}-\\d\\d-\\d\\dT.*");

    private Rows() {}

    static List<JsonNode> in(Path folder) throws IOException {
        List<JsonNode> rows = new ArrayList<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*.json")) {
            for (Path file : files) {
                for (String line : Files.readAllLines(file)) {
                    rows.add(JSON.readTree(line));
                }
            }
        }
        return rows;
    }

    /** In any order, but each as many times. */
    static void requireSame(String what, List<JsonNode> expected, List<JsonNode> found) {
        Preconditions.checkState(!expected.isEmpty(), "%s: the API has no rows to compare with", what);
        Multiset<Object> missing = Multisets.difference(valuesOf(expected), valuesOf(found));
        Multiset<Object> extra = Multisets.difference(valuesOf(found), valuesOf(expected));
        Preconditions.checkState(
                missing.isEmpty() && extra.isEmpty(),
                "%s: %s rows are missing, such as %s, and %s are extra, such as %s",
                what,
                missing.size(),
                Iterables.limit(missing, 1),
                extra.size(),
                Iterables.limit(extra, 1));
    }

    private static Multiset<Object> valuesOf(List<JsonNode> rows) {
        return HashMultiset.create(rows.stream().map(Rows::valueOf).toList());
    }

    private static Object valueOf(JsonNode node) {
        return switch (node.getNodeType()) {
            case OBJECT -> {
                Map<String, Object> row = new TreeMap<>();
                node.forEachEntry((column, cell) -> row.put(column, valueOf(cell)));
                yield row;
            }
            case ARRAY -> node.valueStream().map(Rows::valueOf).toList();
            case NUMBER -> node.decimalValue().stripTrailingZeros();
            case STRING ->
                TIME.matcher(node.asText()).matches()
                        ? OffsetDateTime.parse(node.asText()).toInstant()
                        : node;
            default -> node;
        };
    }
}
