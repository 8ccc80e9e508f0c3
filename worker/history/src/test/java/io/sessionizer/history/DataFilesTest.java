package io.sessionizer.history;

import static io.sessionizer.history.Visits.DAY;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.sessionizer.history.registry.FileRegistry;
import io.sessionizer.windows.row.Column;
import io.sessionizer.windows.row.ColumnType;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalInputFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What ends up in the Parquet files. */
class DataFilesTest {
    private static final Map<ColumnType, List<Object>> SAMPLES = Map.of(
            ColumnType.TEXT, List.of("", "plain", "'\"<b>=\0é😀", "long".repeat(1000)),
            ColumnType.INTEGER, List.of(0L, Long.MIN_VALUE, Long.MAX_VALUE),
            ColumnType.NUMBER, List.of(-0.0, 0.1, Double.NaN, Double.NEGATIVE_INFINITY),
            ColumnType.DECIMAL,
                    Stream.<String>of("0", "-19.99", "1E+20", "0.000000001", "-" + "9".repeat(29) + ".999999999")
                            .<Object>map(BigDecimal::new)
                            .toList(),
            ColumnType.BOOLEAN, List.of(true, false),
            ColumnType.TIMESTAMP,
                    Stream.of(
                                    "0001-01-01T00:00:00Z",
                                    "1582-10-10T12:00:00Z",
                                    "1969-12-31T23:59:59.999Z",
                                    "1970-01-01T00:00:00Z",
                                    "2024-02-29T01:02:03.004Z",
                                    "9999-12-31T23:59:59.999Z")
                            .<Object>map(Instant::parse)
                            .toList());

    @TempDir
    Path folder;

    private final Random random = new Random(1);

    /** The samples span more days than are open at once, so rows take both ways into a file. */
    @Test
    void everyTypeComesBackAsItWasWritten() throws IOException {
        List<Column> extra = new ArrayList<>();
        for (ColumnType type : ColumnType.values()) {
            extra.add(Column.of("one " + type, type));
            extra.add(Column.listOf("many." + type, type));
        }
        HistoryTable table = open(Visits.shapeWith(extra.toArray(Column[]::new)));
        List<Map<String, Object>> expected = new ArrayList<>();
        try (Landing landing = table.begin()) {
            Object[] row = new Object[extra.size() + 2];
            for (long id = 0; id < 500; id++) {
                Object at = sample(ColumnType.TIMESTAMP);
                Map<String, Object> values = new HashMap<>(Map.of("id", id, "at", at));
                for (int i = 0; i < extra.size(); i++) {
                    Object value = anyValue(extra.get(i).type(), extra.get(i).list());
                    row[i] = asWritten(value);
                    values.put(extra.get(i).name(), asRead(value));
                }
                row[extra.size()] = id;
                row[extra.size() + 1] = asWritten(at);
                landing.write(row);
                expected.add(values);
            }
            landing.commit(Map.of());
        }

        List<Map<String, Object>> rows = Visits.rows(table);
        rows.sort(Comparator.comparing(row -> (Long) row.get("id")));
        assertThat(rows).isEqualTo(expected);
        assertThat(files(table))
                .extracting(file ->
                        (Object) LocalDate.ofEpochDay(file.partition().get(0, Integer.class))
                                .toString())
                .containsExactlyInAnyOrder(
                        "0001-01-01", "1582-10-10", "1969-12-31", "1970-01-01", "2024-02-29", "9999-12-31");
    }

    @Test
    void aReusedBufferChangesNeitherValuesNorStatistics() throws IOException {
        List<Column> columns = Visits.shapeWith(
                        Column.of("page", ColumnType.TEXT), Column.of("payload", ColumnType.TEXT))
                .columns();
        HistoryTable table = open(new TableShape("events", columns, "at", Set.of("payload")));
        byte[] shared = new byte[3];
        try (Landing landing = table.begin()) {
            for (char letter : "mazm".repeat(50).toCharArray()) {
                shared[1] = (byte) letter;
                ByteBuffer text = ByteBuffer.wrap(shared, 1, 1);
                landing.write(new Object[] {text, text, 0L, 0L});
                shared[1] = '?';
            }
            landing.commit(Map.of());
        }

        for (String column : List.of("page", "payload")) {
            assertThat(Visits.rows(table).stream()
                            .map(row -> (String) row.get(column))
                            .collect(joining()))
                    .isEqualTo("mazm".repeat(50));
        }
        DataFile file = files(table).get(0);
        Schema schema = table.iceberg().schema();
        assertThat(file.lowerBounds()).containsOnlyKeys(schema.findField("at").fieldId());
        try (ParquetFileReader parquet = ParquetFileReader.open(new LocalInputFile(Path.of(file.location())))) {
            List<ColumnChunkMetaData> chunks = parquet.getRowGroups().get(0).getColumns();
            assertThat(chunks).allMatch(chunk -> chunk.getCodec() == CompressionCodecName.ZSTD);
            assertThat(chunks.get(0).hasDictionaryPage()).isTrue();
            assertThat(List.of(
                            chunks.get(0).getStatistics().minAsString(),
                            chunks.get(0).getStatistics().maxAsString()))
                    .containsExactly("a", "z");
            assertThat(chunks.get(1).hasDictionaryPage()).isFalse();
            assertThat(chunks.get(1).getStatistics().hasNonNullValue()).isFalse();
        }
    }

    @Test
    void shuffledDaysThatOutgrowMemoryStillMakeOneFileADay() throws IOException {
        HistoryTable table = open(Visits.shapeWith(Column.of("payload", ColumnType.TEXT)));
        int rows = 50_000;
        String padding = "x".repeat(1000);
        try (Landing landing = table.begin()) {
            for (long id = 0; id < rows; id++) {
                landing.write(new Object[] {id + padding, id, random.nextInt(40) * DAY});
            }
            landing.commit(Map.of());
        }

        assertThat(files(table)).hasSize(40);
        List<Long> intact = new ArrayList<>();
        table.forEachRow(row -> {
            if (row.get("payload").equals(row.get("id") + padding)) {
                intact.add((Long) row.get("id"));
            }
        });
        assertThat(intact.stream().sorted().toList())
                .isEqualTo(LongStream.range(0, rows).boxed().toList());
    }

    @Test
    void aLargeDayIsSplitIntoFilesThatFitTheHeap() throws IOException {
        HistoryTable table = open(Visits.shapeWith(Column.of("payload", ColumnType.TEXT)));
        byte[] noise = new byte[100_000];
        try (Landing landing = table.begin()) {
            for (long id = 0; id < 700; id++) {
                random.nextBytes(noise);
                landing.write(new Object[] {Base64.getEncoder().encodeToString(noise), id, 0L});
            }
            landing.commit(Map.of());
        }
        assertThat(files(table)).hasSize(2).allMatch(file -> file.fileSizeInBytes() < 52 << 20);
        assertThat(files(table).stream().mapToLong(DataFile::recordCount).sum()).isEqualTo(700);
    }

    private HistoryTable open(TableShape shape) {
        return new History(new FileRegistry(folder.resolve("registry")), Warehouse.inFolder(folder)).table(shape);
    }

    private static List<DataFile> files(HistoryTable table) throws IOException {
        List<DataFile> files = new ArrayList<>();
        try (CloseableIterable<FileScanTask> tasks =
                table.iceberg().newScan().includeColumnStats().planFiles()) {
            tasks.forEach(task -> files.add(task.file()));
        }
        return files;
    }

    private Object sample(ColumnType type) {
        return SAMPLES.get(type).get(random.nextInt(SAMPLES.get(type).size()));
    }

    private Object anyValue(ColumnType type, boolean list) {
        if (random.nextInt(5) == 0) {
            return null;
        }
        return list
                ? Stream.generate(() -> anyValue(type, false))
                        .limit(random.nextInt(4))
                        .toList()
                : sample(type);
    }

    private Object asWritten(Object value) {
        if (value instanceof List<?> list) {
            return list.stream().map(this::asWritten).toList();
        }
        if (value instanceof String text && random.nextBoolean()) {
            byte[] padded = ("[[" + text + "]").getBytes(UTF_8);
            return ByteBuffer.wrap(padded).slice(1, padded.length - 2).position(1);
        }
        return value instanceof Instant time ? time.toEpochMilli() : value;
    }

    private static Object asRead(Object value) {
        if (value instanceof List<?> list) {
            return list.stream().map(DataFilesTest::asRead).toList();
        }
        return value instanceof BigDecimal decimal ? decimal.setScale(ColumnType.DECIMAL_SCALE) : value;
    }
}
