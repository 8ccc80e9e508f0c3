package io.sessionizer.windows.bytes;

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

    public void check(long storedVersion) {
        if (storedVersion != version) {
            throw new IllegalStateException(
                    "%s has format %d, and this release reads format %d; run the release that wrote it, or a later one"
                            .formatted(name, storedVersion, version));
        }
    }
}
