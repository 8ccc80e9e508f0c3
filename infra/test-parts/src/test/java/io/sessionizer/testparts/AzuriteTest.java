package io.sessionizer.testparts;

import static org.assertj.core.api.Assertions.assertThat;

import com.azure.core.util.BinaryData;
import com.azure.data.tables.TableClient;
import com.azure.data.tables.TableServiceClientBuilder;
import com.azure.data.tables.models.TableEntity;
import com.azure.storage.blob.BlobClient;
import com.azure.storage.blob.BlobServiceClientBuilder;
import io.sessionizer.localtools.ChildProcess;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AzuriteTest {
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    @TempDir
    Path folder;

    @Test
    void keepsBlobsAndTablesThroughARestart() throws Exception {
        try (Azurite azurite = Azurite.start(folder)) {
            BlobClient blob = blob(azurite);
            blob.getContainerClient().create();
            blob.upload(BinaryData.fromString("hello"));
            TableClient table = table(azurite);
            table.createTable();
            table.createEntity(new TableEntity("shards", "7").addProperty("position", 42));
        }
        try (Azurite azurite = Azurite.start(folder)) {
            assertThat(blob(azurite).downloadContent()).hasToString("hello");
            assertThat(table(azurite).getEntity("shards", "7").getProperty("position"))
                    .isEqualTo(42);
        }
    }

    @Test
    void theSharedOneGoesWithItsDataWhenTheJvmExits() throws Exception {
        Path temp = Files.createDirectory(folder.resolve("temp"));
        ProcessBuilder command = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Djava.io.tmpdir=" + temp,
                "-cp",
                System.getProperty("java.class.path"),
                User.class.getName());
        ChildProcess jvm = ChildProcess.start(command, folder.resolve("jvm.log"));
        long pid = Long.parseLong(
                jvm.awaitReady(Pattern.compile("pid: (\\d+)\n"), PATIENCE).group(1));
        assertThat(jvm.output()).contains("same: true");
        assertThat(temp).isNotEmptyDirectory();

        jvm.close();

        assertThat(ProcessHandle.of(pid)).isEmpty();
        assertThat(temp).isEmptyDirectory();
    }

    static final class User {
        public static void main(String[] arguments) throws InterruptedException {
            long pid = Azurite.shared().process().pid();
            System.out.println("same: " + (pid == Azurite.shared().process().pid()) + ", pid: " + pid);
            Thread.currentThread().join();
        }
    }

    private static BlobClient blob(Azurite azurite) {
        return new BlobServiceClientBuilder()
                .connectionString(azurite.connectionString())
                .buildClient()
                .getBlobContainerClient("history")
                .getBlobClient("greeting");
    }

    private static TableClient table(Azurite azurite) {
        return new TableServiceClientBuilder()
                .connectionString(azurite.connectionString())
                .buildClient()
                .getTableClient("checkpoints");
    }
}
