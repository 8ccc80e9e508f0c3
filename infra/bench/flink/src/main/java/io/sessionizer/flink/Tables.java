package io.sessionizer.flink;

import java.io.Serializable;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.function.ToLongFunction;
import org.apache.flink.connector.file.sink.FileSink;
import org.apache.flink.core.fs.Path;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.formats.parquet.ParquetBuilder;
import org.apache.flink.formats.parquet.ParquetWriterFactory;
import org.apache.flink.streaming.api.functions.sink.filesystem.BucketAssigner;
import org.apache.flink.streaming.api.functions.sink.filesystem.OutputFileConfig;
import org.apache.flink.streaming.api.functions.sink.filesystem.bucketassigners.SimpleVersionedStringSerializer;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.hadoop.codec.ZstandardCodec;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/** History's two tables as Parquet files by day, committed at each checkpoint. */
final class Tables {
    /** Without the three lists, which this job would leave empty. */
    static final String SESSIONS = """
            message sessions {
              optional binary window (STRING);
              optional binary session_id (STRING);
              optional binary user_id (STRING);
              optional binary anonymous_id (STRING);
              optional binary channel (STRING);
              required int64 started_at (TIMESTAMP(MILLIS,true));
              required int64 ended_at (TIMESTAMP(MILLIS,true));
              required int64 event_count;
              required int64 duration_ms;
              optional binary end_reason (STRING);
              required boolean late;
              required int64 revision;
              required int64 config_version;
              required int64 page_views;
              optional binary entry_url (STRING);
              optional binary exit_url (STRING);
              optional binary referrer (STRING);
              optional binary campaign (STRING);
              required int64 revenue (DECIMAL(18,9));
              required boolean bounce;
            }""";

    static final String EVENTS = """
            message events {
              optional binary message_id (STRING);
              optional binary event (STRING);
              optional binary user_id (STRING);
              optional binary anonymous_id (STRING);
              optional binary channel (STRING);
              required int64 timestamp (TIMESTAMP(MILLIS,true));
              required boolean timestamp_replaced;
              required int64 arrived_at (TIMESTAMP(MILLIS,true));
              optional binary session_id (STRING);
              required int64 source_partition;
              required int64 source_sequence;
              required int64 source_index;
              optional binary payload (STRING);
            }""";

    /** A dictionary or statistics would be wasted on these. */
    private static final List<String> RARELY_REPEATING =
            List.of("message_id", "user_id", "anonymous_id", "session_id", "payload");

    private static final List<String> RISING = List.of("timestamp", "source_sequence", "started_at", "ended_at");

    private static final long ROW_GROUP_BYTES = 32 << 20;

    private interface TimeOf<T> extends ToLongFunction<T>, Serializable {}

    private Tables() {}

    static FileSink<Session> sessions(Path folder) {
        return sink(new Path(folder, "sessions"), SESSIONS, Session::writeRow, session -> session.start);
    }

    static FileSink<Click> events(Path folder) {
        return sink(new Path(folder, "events"), EVENTS, Click::writeRow, click -> click.timestamp);
    }

    private static <T> FileSink<T> sink(Path folder, String schema, ParquetRows.Columns<T> columns, TimeOf<T> time) {
        ParquetBuilder<T> writers = file -> {
            ParquetRows.Builder<T> builder = new ParquetRows.Builder<>(file, schema, columns)
                    .withCompressionCodec(CompressionCodecName.ZSTD)
                    .withRowGroupSize(ROW_GROUP_BYTES)
                    .withSizeStatisticsEnabled(false)
                    .withConf(new Configuration(false))
                    .config(ZstandardCodec.PARQUET_COMPRESS_ZSTD_LEVEL, "1");
            RARELY_REPEATING.forEach(
                    column -> builder.withDictionaryEncoding(column, false).withStatisticsEnabled(column, false));
            RISING.forEach(column -> builder.withDictionaryEncoding(column, false));
            return builder.build();
        };
        return FileSink.forBulkFormat(folder, new ParquetWriterFactory<>(writers))
                .withBucketAssigner(new ByDay<>(time))
                .withOutputFileConfig(new OutputFileConfig("part", ".parquet"))
                .build();
    }

    private static final class ByDay<T> implements BucketAssigner<T, String> {
        private static final long serialVersionUID = 1;
        private static final long DAY = Duration.ofDays(1).toMillis();

        private final TimeOf<T> time;
        private long lastDay = Long.MIN_VALUE;
        private String lastName = "";

        ByDay(TimeOf<T> time) {
            this.time = time;
        }

        @Override
        public String getBucketId(T row, Context context) {
            long day = Math.floorDiv(time.applyAsLong(row), DAY);
            if (day != lastDay) {
                lastDay = day;
                lastName = LocalDate.ofEpochDay(day).toString();
            }
            return lastName;
        }

        @Override
        public SimpleVersionedSerializer<String> getSerializer() {
            return SimpleVersionedStringSerializer.INSTANCE;
        }
    }
}
