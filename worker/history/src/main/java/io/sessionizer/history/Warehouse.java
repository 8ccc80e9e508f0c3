package io.sessionizer.history;

import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.models.ListBlobsOptions;
import com.azure.storage.file.datalake.DataLakeFileSystemClient;
import com.azure.storage.file.datalake.DataLakeFileSystemClientBuilder;
import io.sessionizer.history.disk.DiskFileIO;
import io.sessionizer.history.disk.Folders;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.iceberg.azure.adlsv2.ADLSFileIO;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.SerializableFunction;

/** Where history's files live: a root location, and the means to read and write under it. */
public final class Warehouse {
    /** {@code modified} is in epoch milliseconds, by the storage's clock. */
    public record Listed(String location, long modified) {}

    private final String root;
    private final FileIO io;
    private final Function<String, List<Listed>> lister;

    /** {@code lister} gives every file under a location. */
    public Warehouse(String root, FileIO io, Function<String, List<Listed>> lister) {
        this.root = root;
        this.io = io;
        this.lister = lister;
    }

    /** A local folder, created if it is missing. Its locations are plain absolute paths. */
    public static Warehouse inFolder(Path folder) {
        try {
            Folders.create(folder);
            String root = folder.toRealPath().toString();
            return new Warehouse(
                    root,
                    new DiskFileIO(root),
                    location -> filesUnder(new File(location)).toList());
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot create the folder " + folder, e);
        }
    }

    /** A folder in a storage container. The client's own credential is the only one ever used. */
    public static Warehouse inAzure(BlobContainerClient blobs, String folder) {
        String container = blobs.getBlobContainerName();
        DataLakeFileSystemClient files = new DataLakeFileSystemClientBuilder()
                .pipeline(blobs.getHttpPipeline())
                .endpoint(blobs.getAccountUrl())
                .fileSystemName(container)
                .buildClient();
        // An emulator's address may change between runs, and locations are for good, so they name only the account.
        String host = URI.create(files.getAccountUrl()).getHost();
        if (!host.contains(".dfs.")) {
            host = blobs.getAccountName() + ".dfs.core.windows.net";
        }
        String top = "abfss://" + container + "@" + host + "/";
        return new Warehouse(
                (top + folder.replaceAll("^/+", "")).replaceAll("/+$", ""),
                new ADLSFileIO(always(files)),
                // With a hierarchical namespace, folders are listed as empty blobs.
                location ->
                        blobs
                                .listBlobs(
                                        new ListBlobsOptions().setPrefix(location.substring(top.length()) + "/"), null)
                                .stream()
                                .filter(blob -> blob.getProperties().getContentLength() > 0)
                                .map(blob -> new Listed(
                                        top + blob.getName(),
                                        blob.getProperties()
                                                .getLastModified()
                                                .toInstant()
                                                .toEpochMilli()))
                                .toList());
    }

    /** Unlike {@link Files#walk}, it does not fail when a file is deleted meanwhile. */
    private static Stream<Listed> filesUnder(File folder) {
        return Stream.ofNullable(folder.listFiles())
                .flatMap(Stream::of)
                .flatMap(file -> file.isDirectory()
                        ? filesUnder(file)
                        : Stream.of(new Listed(file.getPath(), file.lastModified())))
                .filter(file -> file.modified() > 0);
    }

    /** Left to build its own client, Iceberg falls back to Azure's default credential. Its location type is private. */
    private static <L> SerializableFunction<L, DataLakeFileSystemClient> always(DataLakeFileSystemClient client) {
        return location -> client;
    }

    public FileIO io() {
        return io;
    }

    /** The full location of a path under the root, as {@link #io()} takes it. */
    public String location(String relativePath) {
        return root + "/" + relativePath;
    }

    /** Where a file that a table names is now, which is elsewhere only if a local folder has been moved. */
    public String resolve(String location) {
        return io instanceof DiskFileIO disk ? disk.pathOf(location) : location;
    }

    /** Every file under a folder, at any depth. */
    public List<Listed> list(String relativeFolder) {
        return lister.apply(location(relativeFolder));
    }
}
