package io.sessionizer.windows.bytes;

import static java.util.stream.Collectors.joining;

import java.util.Base64;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The version that leads every stored value, so that a release never misreads a later one's data. */
public record StoredFormat(String name, int version) {
    public ByteWriter begin() {
        return beginAgain(new ByteWriter());
    }

    public ByteWriter beginAgain(ByteWriter out) {
        out.clear();
        out.unsigned(version);
        return out;
    }

    public ByteReader open(byte[] stored) {
        ByteReader in = new ByteReader(stored);
        check(in.unsigned());
        return in;
    }

    /** For a store that takes only text. */
    public String toText(Consumer<ByteWriter> content) {
        ByteWriter out = begin();
        content.accept(out);
        return Base64.getEncoder().encodeToString(out.toBytes());
    }

    public ByteReader openText(String stored) {
        return open(Base64.getDecoder().decode(stored));
    }

    /** For values that a person may want to read where they are stored. Only the last word may hold a space. */
    public String toWords(Object... words) {
        return version + Stream.of(words).map(word -> " " + word).collect(joining());
    }

    public List<String> openWords(String stored, int count) {
        List<String> words = List.of(stored.split("\\s", count + 1));
        check(Long.parseLong(words.get(0)));
        return words.subList(1, words.size());
    }

    public void check(long storedVersion) {
        if (storedVersion != version) {
            throw new IllegalStateException(
                    "%s has format %d, and this release reads format %d; run the release that wrote it, or a later one"
                            .formatted(name, storedVersion, version));
        }
    }
}
