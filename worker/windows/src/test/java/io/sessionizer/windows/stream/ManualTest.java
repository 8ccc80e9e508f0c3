package io.sessionizer.windows.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ManualTest {
    @Test
    void theExampleCompilesAndPrintsWhatThePageShows(@TempDir Path folder) throws IOException, InterruptedException {
        String page = Files.readString(Path.of("../../docs/library.md"));
        Path source = Files.writeString(folder.resolve("Shop.java"), block(page, "java"));
        Path java = Path.of(System.getProperty("java.home"), "bin", "java");
        Path errors = folder.resolve("errors.txt");

        Process example = new ProcessBuilder(
                        java.toString(), "-cp", System.getProperty("java.class.path"), source.toString())
                .redirectError(errors.toFile())
                .start();
        String printed = new String(example.getInputStream().readAllBytes(), UTF_8);
        int status = example.waitFor();

        assertThat(status).as(Files.readString(errors)).isZero();
        assertThat(printed).isEqualToNormalizingNewlines(block(page, "text"));
    }

    private static String block(String page, String language) {
        int start = page.indexOf('\n', page.indexOf("```" + language)) + 1;
        return page.substring(start, page.indexOf("```", start));
    }
}
