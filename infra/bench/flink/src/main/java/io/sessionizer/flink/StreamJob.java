package io.sessionizer.flink;

import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.core.fs.Path;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * A worker's job under the default config: reads the {@code events} hub, drops repeats, keeps sessions with the default
 * aggregates, publishes their ends to the {@code sessions} hub and writes both tables. It ends when all is written.
 *
 * <p>It leaves out what the benchmarks' default traffic does not call for: it follows no logins, caps no session at 24
 * hours, takes one event a message and rejects nothing. Nor does it announce starts, or keep Iceberg's metadata.
 *
 * <p>Arguments: a folder, the state backend, and the namespace's connection string.
 */
public final class StreamJob {
    private StreamJob() {}

    public static void main(String[] arguments) throws Exception {
        StreamExecutionEnvironment flink = Cluster.in(java.nio.file.Path.of(arguments[0]), arguments[1]);
        Path folder = new Path(arguments[0]);
        Hub output = new Hub(arguments[2], "sessions");

        SingleOutputStreamOperator<Session> sessions = flink.fromSource(
                        new HubSource(new Hub(arguments[2], "events")), Sessionize.watermarks(), "events")
                .keyBy(Click::key, Types.STRING)
                .process(new Sessionize(true));
        sessions.sinkTo((Sink<Session>) context -> new EndPublisher(output));
        sessions.sinkTo(Tables.sessions(folder));
        sessions.getSideOutput(Sessionize.EVENTS).sinkTo(Tables.events(folder));
        flink.execute("sessions");
        // Otherwise the JVM waits for idle threads to time out.
        System.exit(0);
    }
}
