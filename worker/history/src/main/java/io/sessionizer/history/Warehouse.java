package io.sessionizer.history;

import com.azure.storage.blob.BlobContainerClientBuilder;
import com.azure.storage.file.datalake.DataLakeFileSystemClient;
import com.azure.storage.file.datalake.DataLakeFileSystemClientBuilder;
import io.sessionizer.history.disk.DiskFileIO;
import io.sessionizer.history.disk.Folders;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import org.apache.iceberg.azure.adlsv2.ADLSFileIO;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.SerializableFunction;

/** Where history's files live: a root location, and the means to read and write under it. */
public final class Warehouse {
    private final String root;
    private final FileIO io;

    private Warehouse(String root, FileIO io) {
        this.root = root;
        this.io = io;
    }

    /** A local folder, created if it is missing. Its locations are plain absolute paths. */
    public static Warehouse inFolder(Path folder) {
        try {
            Folders.create(folder);
            return new Warehouse(folder.toRealPath().toString(), new DiskFileIO());
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot create the folder " + folder, e);
        }
    }

    /**
     * A folder in a storage container, which is created if it is missing. The connection string's key or shared access
     * signature is the only credential ever used.
     */
    public static Warehouse inAzure(String storageConnectionString, String container, String folder) {
        var blobs = new BlobContainerClientBuilder()
                .connectionString(storageConnectionString)
                .containerName(container)
                .buildClient();
        blobs.createIfNotExists();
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
        String root = "abfss://" + container + "@" + host + ("/" + folder).replaceAll("/+", "/");
        return new Warehouse(root.replaceAll("/$", ""), new ADLSFileIO(always(files)));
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
}
