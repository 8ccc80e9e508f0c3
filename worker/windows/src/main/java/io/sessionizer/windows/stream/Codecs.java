package io.sessionizer.windows.stream;

import io.sessionizer.windows.Codec;
import io.sessionizer.windows.bytes.ByteReader;
import io.sessionizer.windows.bytes.ByteWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;

/** Makes a {@link Codec} of two conversions that you already have, such as a JSON or Protobuf library's. */
public final class Codecs {
    @FunctionalInterface
    public interface Conversion<F, T> {
        T apply(F from) throws IOException;
    }

    private Codecs() {}

    public static <T> Codec<T> text(Conversion<T, String> format, Conversion<String, T> parse) {
        return bytes(
                value -> format.apply(value).getBytes(StandardCharsets.UTF_8),
                bytes -> parse.apply(new String(bytes, StandardCharsets.UTF_8)));
    }

    public static <T> Codec<T> bytes(Conversion<T, byte[]> encode, Conversion<byte[], T> decode) {
        return new Codec<>() {
            @Override
            public void write(T value, ByteWriter out) {
                out.block(convert(encode, value));
            }

            @Override
            public T read(ByteReader in) {
                return convert(decode, in.block());
            }
        };
    }

    private static <F, T> T convert(Conversion<F, T> conversion, F from) {
        try {
            return conversion.apply(from);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
