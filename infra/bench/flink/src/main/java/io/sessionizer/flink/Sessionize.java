package io.sessionizer.flink;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.dynatrace.hash4j.hashing.HashValue128;
import com.dynatrace.hash4j.hashing.Hashing;
import java.io.IOException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.StateTtlConfig;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.util.Collector;
import org.apache.flink.util.OutputTag;
import org.jspecify.annotations.Nullable;

/**
 * Sessions by event time. It does less than Flink's own session windows, which keep a second state to merge by and move
 * a timer at every event: here a timer is set when a session opens, and moved only if it fires too soon.
 */
final class Sessionize extends KeyedProcessFunction<String, Click, Session> {
    /** Each event once, with its session's id. */
    static final OutputTag<Click> EVENTS = new OutputTag<>("events", TypeInformation.of(Click.class));

    private static final long serialVersionUID = 1;
    private static final long TIMEOUT = Duration.ofMinutes(30).toMillis();
    private static final Duration MAX_DISORDER = Duration.ofMinutes(1);

    /** Nothing expires during a run, so the heap is spared the sweep that Flink would make at each access. */
    private static final StateTtlConfig REMEMBER_IDS = StateTtlConfig.newBuilder(Duration.ofHours(24))
            .disableCleanupInBackground()
            .cleanupInRocksdbCompactFilter(100_000)
            .build();

    private final boolean keepsEvents;

    @SuppressWarnings("NullAway.Init")
    private transient ValueState<@Nullable KeyState> state;

    /** @param keepsEvents whether to drop repeats, give sessions ids and pass on {@link #EVENTS} */
    Sessionize(boolean keepsEvents) {
        this.keepsEvents = keepsEvents;
    }

    static WatermarkStrategy<Click> watermarks() {
        return WatermarkStrategy.<Click>forBoundedOutOfOrderness(MAX_DISORDER)
                .withTimestampAssigner((click, unused) -> click.timestamp);
    }

    @Override
    public void open(OpenContext context) {
        ValueStateDescriptor<KeyState> descriptor = new ValueStateDescriptor<>("key", KeyState.class);
        if (keepsEvents) {
            descriptor.enableTimeToLive(REMEMBER_IDS);
        }
        state = getRuntimeContext().getState(descriptor);
    }

    @Override
    public void processElement(Click click, Context context, Collector<Session> ended) throws IOException {
        KeyState key = state.value();
        if (key == null) {
            key = new KeyState();
        }
        if (keepsEvents
                && click.messageId != null
                && !key.remember(Hashing.komihash5_0().hashBytesToLong(click.messageId))) {
            return;
        }
        Session session = joinedBy(click.timestamp, key.open);
        if (session == null) {
            session = new Session();
            session.id = keepsEvents ? newId(context.getCurrentKey(), click.timestamp) : null;
            key.open.add(session);
            context.timerService().registerEventTimeTimer(click.timestamp + TIMEOUT);
        }
        session.add(click);
        state.update(key);
        if (keepsEvents) {
            click.sessionId = session.id;
            context.output(EVENTS, click);
        }
    }

    /** Merges the sessions that an event at this time bridges. */
    private static @Nullable Session joinedBy(long time, List<Session> open) {
        Session joined = null;
        for (int i = 0; i < open.size(); i++) {
            Session session = open.get(i);
            if (time >= session.start - TIMEOUT && time <= session.end + TIMEOUT) {
                if (joined != null) {
                    joined.absorb(open.remove(i));
                    break;
                }
                joined = session;
            }
        }
        return joined;
    }

    private static byte[] newId(String key, long time) {
        HashValue128 hash =
                Hashing.murmur3_128().hashStream().putString(key).putLong(time).get();
        return ("sess_" + HexFormat.of().formatHex(hash.toByteArray())).getBytes(UTF_8);
    }

    @Override
    public void onTimer(long time, OnTimerContext context, Collector<Session> ended) throws IOException {
        KeyState key = state.value();
        if (key == null) {
            return;
        }
        long watermark = context.timerService().currentWatermark();
        int before = key.open.size();
        for (Iterator<Session> sessions = key.open.iterator(); sessions.hasNext(); ) {
            Session session = sessions.next();
            if (session.end + TIMEOUT <= watermark) {
                sessions.remove();
                session.key = Key.parse(context.getCurrentKey());
                ended.collect(session);
            } else {
                context.timerService().registerEventTimeTimer(session.end + TIMEOUT);
            }
        }
        if (key.open.isEmpty() && !keepsEvents) {
            state.clear();
        } else if (key.open.size() < before) {
            state.update(key);
        }
    }
}
