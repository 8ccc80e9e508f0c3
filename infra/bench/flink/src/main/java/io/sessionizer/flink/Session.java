package io.sessionizer.flink;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.jspecify.annotations.Nullable;

/** A session's extent and default aggregates. */
public final class Session extends Packed<Session> {
    private static final long serialVersionUID = 1;
    private static final byte[] WINDOW = "sessions".getBytes(UTF_8);
    private static final byte[] END_REASON = "timeout".getBytes(UTF_8);

    byte @Nullable [] id;
    /** Kept only for a user, since otherwise the key has it. */
    byte @Nullable [] anonymousId;

    long start;
    long end;
    long revenue;
    int events;
    int pageViews;
    final Pick entryUrl = new Pick();
    final Pick exitUrl = new Pick();
    final Pick referrer = new Pick();
    final Pick campaign = new Pick();

    /** Set as it ends, for the sinks, which are chained. */
    transient Key key = Key.NONE;

    void add(Click click) {
        long time = click.timestamp;
        start = events == 0 ? time : Math.min(start, time);
        end = events == 0 ? time : Math.max(end, time);
        events++;
        revenue += click.revenue;
        campaign.keepFirst(click.campaign, time);
        if (anonymousId == null && click.userId != null) {
            anonymousId = click.anonymousId;
        }
        if (click.pageView) {
            pageViews++;
            entryUrl.keepFirst(click.url, time);
            exitUrl.keepLast(click.url, time);
            referrer.keepFirst(click.referrer, time);
        }
    }

    void absorb(Session other) {
        start = Math.min(start, other.start);
        end = Math.max(end, other.end);
        events += other.events;
        pageViews += other.pageViews;
        revenue += other.revenue;
        anonymousId = anonymousId != null ? anonymousId : other.anonymousId;
        entryUrl.keepFirst(other.entryUrl.value, other.entryUrl.time);
        exitUrl.keepLast(other.exitUrl.value, other.exitUrl.time);
        referrer.keepFirst(other.referrer.value, other.referrer.time);
        campaign.keepFirst(other.campaign.value, other.campaign.time);
    }

    /** Gives its row, in the order of {@link Tables#SESSIONS}. */
    void writeRow(Row row) throws IOException {
        row.text("window", WINDOW);
        row.text("session_id", id);
        row.text("user_id", key.isUser() ? key.id() : null);
        row.text("anonymous_id", key.isUser() ? anonymousId : key.id());
        row.text("channel", key.channel());
        row.time("started_at", start);
        row.time("ended_at", end);
        row.integer("event_count", events);
        row.integer("duration_ms", end - start);
        row.text("end_reason", END_REASON);
        row.flag("late", false);
        row.integer("revision", 1);
        row.integer("config_version", 1);
        row.integer("page_views", pageViews);
        row.text("entry_url", entryUrl.value);
        row.text("exit_url", exitUrl.value);
        row.text("referrer", referrer.value);
        row.text("campaign", campaign.value);
        row.money("revenue", revenue);
        row.flag("bounce", pageViews <= 1 && revenue == 0);
    }

    @Override
    public void write(DataOutputView out) throws IOException {
        writeText(id, out);
        writeText(anonymousId, out);
        out.writeLong(start);
        out.writeLong(end);
        out.writeLong(revenue);
        out.writeInt(events);
        out.writeInt(pageViews);
        entryUrl.write(out);
        exitUrl.write(out);
        referrer.write(out);
        campaign.write(out);
    }

    @Override
    public void read(DataInputView in) throws IOException {
        id = readText(in);
        anonymousId = readText(in);
        start = in.readLong();
        end = in.readLong();
        revenue = in.readLong();
        events = in.readInt();
        pageViews = in.readInt();
        entryUrl.read(in);
        exitUrl.read(in);
        referrer.read(in);
        campaign.read(in);
    }

    @Override
    public void copyTo(Session target) {
        target.id = id;
        target.anonymousId = anonymousId;
        target.start = start;
        target.end = end;
        target.revenue = revenue;
        target.events = events;
        target.pageViews = pageViews;
        entryUrl.copyTo(target.entryUrl);
        exitUrl.copyTo(target.exitUrl);
        referrer.copyTo(target.referrer);
        campaign.copyTo(target.campaign);
        target.key = key;
    }

    @Override
    public Session copy() {
        Session copy = new Session();
        copyTo(copy);
        return copy;
    }
}
