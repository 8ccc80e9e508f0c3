package io.sessionizer.flink;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.jspecify.annotations.Nullable;

/** One event. Its text stays in UTF-8, as the network, the state and Parquet all want it. */
public final class Click extends Packed<Click> {
    static final int REVENUE_SCALE = 9;

    private static final long serialVersionUID = 1;

    byte @Nullable [] messageId;
    byte @Nullable [] event;
    byte @Nullable [] userId;
    byte @Nullable [] anonymousId;
    byte @Nullable [] channel;
    byte @Nullable [] url;
    byte @Nullable [] referrer;
    byte @Nullable [] campaign;
    byte @Nullable [] payload;
    byte @Nullable [] sessionId;
    boolean pageView;
    /** In billionths. */
    long revenue;

    long timestamp;
    long arrival;
    int partition;
    long sequence;

    String key() {
        return Key.of(userId != null, requireNonNull(userId != null ? userId : anonymousId), channel);
    }

    /** Gives its row, in the order of {@link Tables#EVENTS}. */
    void writeRow(Row row) throws IOException {
        row.text("message_id", messageId);
        row.text("event", event);
        row.text("user_id", userId);
        row.text("anonymous_id", anonymousId);
        row.text("channel", channel);
        row.time("timestamp", timestamp);
        row.flag("timestamp_replaced", false);
        row.time("arrived_at", arrival);
        row.text("session_id", sessionId);
        row.integer("source_partition", partition);
        row.integer("source_sequence", sequence);
        row.integer("source_index", 0);
        row.text("payload", payload);
    }

    @Override
    public void write(DataOutputView out) throws IOException {
        writeText(messageId, out);
        writeText(event, out);
        writeText(userId, out);
        writeText(anonymousId, out);
        writeText(channel, out);
        writeText(url, out);
        writeText(referrer, out);
        writeText(campaign, out);
        writeText(payload, out);
        writeText(sessionId, out);
        out.writeBoolean(pageView);
        out.writeLong(revenue);
        out.writeLong(timestamp);
        out.writeLong(arrival);
        out.writeInt(partition);
        out.writeLong(sequence);
    }

    @Override
    public void read(DataInputView in) throws IOException {
        messageId = readText(in);
        event = readText(in);
        userId = readText(in);
        anonymousId = readText(in);
        channel = readText(in);
        url = readText(in);
        referrer = readText(in);
        campaign = readText(in);
        payload = readText(in);
        sessionId = readText(in);
        pageView = in.readBoolean();
        revenue = in.readLong();
        timestamp = in.readLong();
        arrival = in.readLong();
        partition = in.readInt();
        sequence = in.readLong();
    }

    @Override
    public void copyTo(Click target) {
        target.messageId = messageId;
        target.event = event;
        target.userId = userId;
        target.anonymousId = anonymousId;
        target.channel = channel;
        target.url = url;
        target.referrer = referrer;
        target.campaign = campaign;
        target.payload = payload;
        target.sessionId = sessionId;
        target.pageView = pageView;
        target.revenue = revenue;
        target.timestamp = timestamp;
        target.arrival = arrival;
        target.partition = partition;
        target.sequence = sequence;
    }

    @Override
    public Click copy() {
        Click copy = new Click();
        copyTo(copy);
        return copy;
    }
}
