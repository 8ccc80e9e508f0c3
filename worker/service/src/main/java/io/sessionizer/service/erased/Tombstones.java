package io.sessionizer.service.erased;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import io.sessionizer.history.registry.Registry;
import io.sessionizer.windows.bytes.ByteReader;
import io.sessionizer.windows.bytes.StoredFormat;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Every mark so far, in order, with a keyed hash in place of each id. The list only grows, so its length names a state
 * of it, and a replay drops what the first run dropped.
 */
public final class Tombstones {
    private static final StoredFormat FORMAT = new StoredFormat("A page of tombstones", 1);
    private static final String KIND = "tombstones";
    private static final int PER_PAGE = 5_000;
    private static final int HASH_DIGITS = 32;

    private record Numbered(int number, Mark mark) {}

    private final Registry registry;
    private final HashFunction hash;
    private final Map<String, Queue<Numbered>> byHash = new ConcurrentHashMap<>();
    private int known;
    private long until = Long.MIN_VALUE;

    public Tombstones(Registry registry, byte[] secret) {
        this.registry = registry;
        this.hash = Hashing.hmacSha256(secret);
    }

    /** Returns how many there are afterwards. A mark that is there already is not stored again. */
    public int add(List<Mark> marks) {
        count();
        Deque<Mark> unstored = marks.stream()
                .map(mark -> new Mark(mark.kind(), disguise(mark.id()), mark.span()))
                .filter(mark -> numbered(mark.id()).map(Numbered::mark).noneMatch(mark::equals))
                .collect(Collectors.toCollection(ArrayDeque::new));
        while (!unstored.isEmpty()) {
            Set<Mark> stored = Set.copyOf(parse(registry.update(
                    KIND,
                    Integer.toString(count() / PER_PAGE),
                    page -> text(
                            Stream.concat(page.map(Tombstones::parse).orElse(List.of()).stream(), unstored.stream())
                                    .limit(PER_PAGE)
                                    .toList()))));
            unstored.removeIf(stored::contains);
        }
        return count();
    }

    /** Asks the registry. */
    public synchronized int count() {
        int page;
        do {
            page = known / PER_PAGE;
            registry.read(KIND, Integer.toString(page)).stream()
                    .flatMap(entry -> parse(entry.value()).stream())
                    .skip(known % PER_PAGE)
                    .forEach(mark -> {
                        byHash.computeIfAbsent(mark.id(), unused -> new ConcurrentLinkedQueue<>())
                                .add(new Numbered(known++, mark));
                        until = Math.max(until, mark.span().until());
                    });
        } while (known / PER_PAGE > page);
        return known;
    }

    public Marks first(int count) {
        return between(0, count);
    }

    /** Those of the first {@code count} that are not among the first {@code skipped}. */
    public synchronized Marks between(int skipped, int count) {
        if (count > known && count > count()) {
            throw new IllegalStateException("tombstone " + count
                    + " is not in this pipeline's storage; were its hubs or Redis used by another?");
        }
        return count == 0
                ? Marks.NONE
                : new Marks(
                        id -> numbered(disguise(id))
                                .filter(each -> skipped <= each.number() && each.number() < count)
                                .map(Numbered::mark),
                        until);
    }

    private Stream<Numbered> numbered(String hashed) {
        return Stream.ofNullable(byHash.get(hashed)).flatMap(Queue::stream);
    }

    private String disguise(String id) {
        return hash.hashString("tombstone " + id, UTF_8).toString().substring(0, HASH_DIGITS);
    }

    private static String text(List<Mark> page) {
        return FORMAT.toText(out -> out.list(page, mark -> mark.write(out)));
    }

    private static List<Mark> parse(String text) {
        ByteReader in = FORMAT.openText(text);
        return in.list(() -> Mark.read(in));
    }
}
