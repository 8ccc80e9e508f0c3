package io.sessionizer.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.io.FileIO;

/**
 * How engines that are given only a table's folder find its current version: {@code version-hint.text} holds a number,
 * and {@code vNUMBER.metadata.json} is a copy of that version's metadata.
 */
public final class VersionHint {
    private static final int COPIES_KEPT = 20;

    private VersionHint() {}

    static void publish(FileIO io, TableMetadata metadata) {
        int number = numberOf(metadata);
        TableMetadataParser.overwrite(metadata, io.newOutputFile(copy(metadata, number)));
        try (OutputStream hint = io.newOutputFile(hint(metadata)).createOrOverwrite()) {
            hint.write(Integer.toString(number).getBytes(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (number > COPIES_KEPT) {
            io.deleteFile(copy(metadata, number - COPIES_KEPT));
        }
    }

    /** The files that a reader may be using. */
    public static Stream<String> filesOf(TableMetadata metadata) {
        return Stream.concat(
                Stream.of(hint(metadata)),
                IntStream.range(0, COPIES_KEPT).mapToObj(age -> copy(metadata, numberOf(metadata) - age)));
    }

    /** Our own files count from {@code 00000-}, and Spark takes a hint of 0 for no table. */
    private static int numberOf(TableMetadata metadata) {
        String location = metadata.metadataFileLocation();
        int name = location.lastIndexOf('/') + 1;
        return Integer.parseInt(location.substring(name, location.indexOf('-', name))) + 1;
    }

    private static String hint(TableMetadata metadata) {
        return metadata.location() + "/metadata/version-hint.text";
    }

    private static String copy(TableMetadata metadata, int number) {
        return metadata.location() + "/metadata/v" + number + ".metadata.json";
    }
}
