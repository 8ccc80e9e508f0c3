package io.sessionizer.history.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.UUID;

/** What both registries store: keys that are safe anywhere, bounded UTF-8 values and a version. */
final class EntryFormat {
    static final int VERSION = 1;

    /** With a digest after it, this stays under the 255 bytes of a file name or a Cosmos DB row key. */
    private static final int MAX_READABLE_KEY_LENGTH = 128;

    private EntryFormat() {}

    /** A key for the text that differs from every other text's, even on a file system that ignores case. */
    static String key(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        StringBuilder key = new StringBuilder();
        for (byte b : bytes) {
            if ((b >= 'a' && b <= 'z') || (b >= '0' && b <= '9') || b == '-') {
                key.append((char) b);
            } else {
                key.append('_').append(HexFormat.of().toHexDigits(b));
            }
        }
        if (key.length() > MAX_READABLE_KEY_LENGTH) {
            return key.substring(0, MAX_READABLE_KEY_LENGTH) + "." + UUID.nameUUIDFromBytes(bytes);
        }
        return key.isEmpty() ? "_" : key.toString();
    }

    static byte[] encode(String kind, String name, String value) {
        byte[] bytes = value.getBytes(UTF_8);
        if (bytes.length > Registry.MAX_VALUE_BYTES) {
            throw new IllegalArgumentException("The %s '%s' takes %d bytes; the limit is %d"
                    .formatted(kind, name, bytes.length, Registry.MAX_VALUE_BYTES));
        }
        return bytes;
    }

    static void checkVersion(String kind, String name, int version) {
        if (version > VERSION) {
            throw new IllegalStateException("The %s '%s' is in registry format %d, and this release reads up to %d"
                    .formatted(kind, name, version, VERSION));
        }
    }
}
