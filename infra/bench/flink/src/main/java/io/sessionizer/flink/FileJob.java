package io.sessionizer.flink;

import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import org.apache.flink.api.common.JobExecutionResult;
import org.apache.flink.api.common.accumulators.LongCounter;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.file.src.FileSource;
import org.apache.flink.connector.file.src.reader.SimpleStreamFormat;
import org.apache.flink.core.fs.FSDataInputStream;
import org.apache.flink.core.fs.Path;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.ProcessFunction;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/**
 * Reads a file of JSON Lines, keeps its sessions in RocksDB, and discards them once they are counted. It drops no
 * repeats and follows no logins.
 *
 * <p>Arguments: a folder, and the file.
 */
public final class FileJob {
    private FileJob() {}

    public static void main(String[] arguments) throws Exception {
        StreamExecutionEnvironment flink = Cluster.in(java.nio.file.Path.of(arguments[0]), "rocksdb");
        FileSource<Click> file = FileSource.forRecordStreamFormat(new JsonLines(), new Path(arguments[1]))
                .build();
        // One reader outruns RocksDB, and a second would keep the later half's sessions open to the end.
        flink.fromSource(file, Sessionize.watermarks(), "file")
                .setParallelism(1)
                .keyBy(Click::key, Types.STRING)
                .process(new Sessionize(false))
                .process(new Count())
                .sinkTo(new DiscardingSink<>());
        JobExecutionResult result = flink.execute("sessions");
        System.out.println(result.<Long>getAccumulatorResult("events") + " events in "
                + result.<Long>getAccumulatorResult("sessions") + " sessions");
        // Otherwise the JVM waits for idle threads to time out.
        System.exit(0);
    }

    private static final class JsonLines extends SimpleStreamFormat<Click> {
        private static final long serialVersionUID = 1;

        @Override
        public Reader<Click> createReader(Configuration settings, FSDataInputStream stream) throws IOException {
            JsonParser parser = ClickParser.JSON.createParser(stream);
            return new Reader<>() {
                @Override
                public @Nullable Click read() throws IOException {
                    Click click = ClickParser.next(parser);
                    if (click != null) {
                        // Sessions need neither, so they are not shuffled.
                        click.messageId = null;
                        click.event = null;
                    }
                    return click;
                }

                @Override
                public void close() throws IOException {
                    parser.close();
                }
            };
        }

        @Override
        public TypeInformation<Click> getProducedType() {
            return TypeInformation.of(Click.class);
        }
    }

    private static final class Count extends ProcessFunction<Session, Session> {
        private static final long serialVersionUID = 1;

        private final LongCounter events = new LongCounter();
        private final LongCounter sessions = new LongCounter();

        @Override
        public void open(OpenContext context) {
            getRuntimeContext().addAccumulator("events", events);
            getRuntimeContext().addAccumulator("sessions", sessions);
        }

        @Override
        public void processElement(Session session, Context context, Collector<Session> out) {
            events.add(session.events);
            sessions.add(1);
        }
    }
}
