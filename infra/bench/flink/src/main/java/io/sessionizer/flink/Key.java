package io.sessionizer.flink;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.jspecify.annotations.Nullable;

/** An identity and a channel. Flink gets it as one string, which is quick to hash and to store. */
@SuppressWarnings("ArrayRecordComponent")
record Key(boolean isUser, byte[] id, byte @Nullable [] channel) {
    static final Key NONE = new Key(false, new byte[0], null);

    static String of(boolean isUser, byte[] id, byte @Nullable [] channel) {
        int channelLength = channel == null ? 0 : channel.length;
        byte[] key = new byte[channelLength + 2 + id.length];
        key[0] = (byte) (isUser ? 'u' : 'a');
        if (channel != null) {
            System.arraycopy(channel, 0, key, 1, channelLength);
        }
        System.arraycopy(id, 0, key, channelLength + 2, id.length);
        return new String(key, UTF_8);
    }

    static Key parse(String key) {
        int zero = key.indexOf(0);
        return new Key(
                key.charAt(0) == 'u',
                key.substring(zero + 1).getBytes(UTF_8),
                zero == 1 ? null : key.substring(1, zero).getBytes(UTF_8));
    }
}
