package io.sessionizer.windows;

import io.sessionizer.windows.bytes.ByteReader;
import io.sessionizer.windows.bytes.ByteWriter;
import java.util.List;

/** A key's state as bytes. Whoever stores them also stores the key and a format version. */
public record KeyStateCodec<A>(Codec<A> totals) {
    private static final int LATE = 1;
    private static final int CAPPED = 2;
    private static final int HAS_UNREPORTED = 4;
    private static final int HAS_REPORTED = 8;

    public void write(KeyState<A> state, ByteWriter out) {
        out.signed(state.alarm);
        out.list(state.windows, window -> writeWindow(window, out));
        out.list(state.visits, visit -> visit.write(out));
        state.recentIds.write(out);
    }

    /** Reads no more than the alarm. */
    public static long alarmIn(ByteReader in) {
        return in.signed();
    }

    public KeyState<A> read(Key key, ByteReader in) {
        KeyState<A> state = new KeyState<>(key);
        state.alarm = alarmIn(in);
        state.windows.addAll(in.list(() -> readWindow(key, in)));
        state.visits.addAll(in.list(() -> Visit.read(in)));
        state.recentIds.read(in);
        return state;
    }

    private void writeWindow(Window<A> window, ByteWriter out) {
        window.id.write(out);
        writeTally(window.all, out);
        out.list(window.mergedIds, id -> id.write(out));
        out.signed(window.lastArrival - window.all.end);
        writeDeadline(window.updatesAt, window, out);
        writeDeadline(window.endsAt, window, out);
        writeDeadline(window.finalAt, window, out);
        out.unsigned(window.revision);
        out.unsigned(window.announcements);
        out.list(window.firedBranches, out::text);
        out.unsigned(window.unreportedCount);
        out.unsigned((window.late ? LATE : 0)
                | (window.capped ? CAPPED : 0)
                | (window.unreported != null ? HAS_UNREPORTED : 0)
                | (window.reported != null ? HAS_REPORTED : 0));
        if (window.unreported != null) {
            writeTally(window.unreported, out);
        }
        if (window.reported != null) {
            writeReported(window.reported, out);
        }
    }

    private Window<A> readWindow(Key key, ByteReader in) {
        Window<A> window = new Window<>(WindowId.read(in), readTally(in));
        window.mergedIds = List.copyOf(in.list(() -> WindowId.read(in)));
        window.lastArrival = window.all.end + in.signed();
        window.updatesAt = readDeadline(window, in);
        window.endsAt = readDeadline(window, in);
        window.finalAt = readDeadline(window, in);
        window.revision = in.count();
        window.announcements = in.count();
        window.firedBranches = List.copyOf(in.list(in::text));
        window.unreportedCount = in.unsigned();
        int flags = in.count();
        window.late = (flags & LATE) != 0;
        window.capped = (flags & CAPPED) != 0;
        window.unreported = (flags & HAS_UNREPORTED) != 0 ? readTally(in) : null;
        window.reported = (flags & HAS_REPORTED) != 0 ? readReported(key, window, in) : null;
        return window;
    }

    private void writeReported(Result<A> result, ByteWriter out) {
        writeTally(new Tally<>(result.start(), result.end(), result.eventCount(), result.total()), out);
        out.unsigned(result.revision());
        out.flag(result.late());
        out.unsigned(result.mergedIds().size());
    }

    private Result<A> readReported(Key key, Window<A> window, ByteReader in) {
        Tally<A> tally = readTally(in);
        int revision = in.count();
        boolean late = in.flag();
        List<WindowId> mergedThen = window.mergedIds.subList(0, in.count());
        return new Result<>(
                key, window.id, tally.start, tally.end, tally.count, tally.total, revision, late, null, mergedThen);
    }

    private void writeTally(Tally<A> tally, ByteWriter out) {
        out.signed(tally.start);
        out.unsigned(tally.end - tally.start);
        out.unsigned(tally.count);
        totals.write(tally.total, out);
    }

    private Tally<A> readTally(ByteReader in) {
        long start = in.signed();
        return new Tally<>(start, start + in.unsigned(), in.unsigned(), totals.read(in));
    }

    private static void writeDeadline(long deadline, Window<?> window, ByteWriter out) {
        out.flag(deadline != Window.NEVER);
        if (deadline != Window.NEVER) {
            out.signed(deadline - window.lastArrival);
        }
    }

    private static long readDeadline(Window<?> window, ByteReader in) {
        return in.flag() ? window.lastArrival + in.signed() : Window.NEVER;
    }
}
