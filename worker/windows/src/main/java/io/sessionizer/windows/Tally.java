package io.sessionizer.windows;

/** Some of a window's events, added up. */
final class Tally<A> {
    long start;
    long end;
    long count;
    A total;

    Tally(long start, long end, long count, A total) {
        this.start = start;
        this.end = end;
        this.count = count;
        this.total = total;
    }

    <E> void add(long from, long to, E event, Aggregate<E, A> aggregate) {
        extend(from, to, 1);
        total = aggregate.add(total, event);
    }

    void merge(Tally<A> other, Aggregate<?, A> aggregate) {
        extend(other.start, other.end, other.count);
        total = aggregate.merge(total, other.total);
    }

    Tally<A> copy(Aggregate<?, A> aggregate) {
        return new Tally<>(start, end, count, aggregate.merge(aggregate.empty(), total));
    }

    private void extend(long from, long to, long events) {
        start = Math.min(start, from);
        end = Math.max(end, to);
        count += events;
    }
}
