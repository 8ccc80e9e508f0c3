package io.sessionizer.launcher;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.assignableTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.FileReader;
import java.io.FileWriter;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final String WINDOWS = "io.sessionizer.windows..";

    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("/testparts/"))
            .importPackages("io.sessionizer");

    @Test
    void importsPointOneWay() {
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .withOptionalLayers(true)
                .ensureAllClassesAreContainedInArchitecture()
                .layer("infra")
                .definedBy("io.sessionizer.launcher..", "io.sessionizer.localhub..", "io.sessionizer.localtools..")
                .layer("api")
                .definedBy("io.sessionizer.api..")
                .layer("service")
                .definedBy("io.sessionizer.service..")
                .layer("history")
                .definedBy("io.sessionizer.history..")
                .layer("windows")
                .definedBy(WINDOWS)
                .whereLayer("infra")
                .mayNotBeAccessedByAnyLayer()
                .whereLayer("api")
                .mayOnlyBeAccessedByLayers("infra")
                .whereLayer("service")
                .mayOnlyBeAccessedByLayers("infra", "api")
                .whereLayer("history")
                .mayOnlyBeAccessedByLayers("infra", "api", "service")
                .check(PRODUCT);
    }

    @Test
    void packagesFormNoCycle() {
        slices().matching("io.sessionizer.(**)").should().beFreeOfCycles().check(PRODUCT);
    }

    @Test
    void nothingBlocksOnThePoolThatTheSdkNeeds() {
        noClasses()
                .should()
                .accessTargetWhere(named("reactor\\..*\\.Schedulers\\.boundedElastic"))
                .because("the SDK cannot reconnect once it is full")
                .check(PRODUCT);
    }

    @Test
    void windowsDoNoInputOrOutput() {
        noClasses()
                .that()
                .resideInAPackage(WINDOWS)
                .should()
                .dependOnClassesThat(resideInAnyPackage(
                                "com.azure..",
                                "redis.clients..",
                                "java.nio.file..",
                                "java.nio.channels..",
                                "java.net.http..",
                                "javax.net..")
                        .or(belongToAnyOf(
                                File.class,
                                FileInputStream.class,
                                FileOutputStream.class,
                                FileReader.class,
                                FileWriter.class,
                                RandomAccessFile.class))
                        .or(belongToAnyOf(
                                Socket.class, ServerSocket.class, DatagramSocket.class, InetAddress.class, URL.class)))
                .check(PRODUCT);
    }

    @Test
    void windowsReadNoClock() {
        noClasses()
                .that()
                .resideInAPackage(WINDOWS)
                .should()
                .dependOnClassesThat(belongToAnyOf(Clock.class, InstantSource.class))
                .orShould()
                .accessTargetWhere(named("java\\.time\\..*\\.now|java\\.lang\\.System\\.(currentTimeMillis|nanoTime)"))
                .orShould()
                .accessTargetWhere(named("java\\.util\\.(Date\\.<init>|Calendar\\.getInstance)"))
                .because("a replay must give the same sessions")
                .check(PRODUCT);
    }

    @Test
    void windowsDrawNoRandomNumber() {
        noClasses()
                .that()
                .resideInAPackage(WINDOWS)
                .should()
                .dependOnClassesThat(assignableTo(RandomGenerator.class))
                .orShould()
                .accessTargetWhere(named(
                        "java\\..*\\.(Math\\.random|StrictMath\\.random|UUID\\.randomUUID|Collections\\.shuffle)"))
                .because("a replay must give the same sessions")
                .check(PRODUCT);
    }

    /** Matches calls and method references by the target's class and name. */
    private static DescribedPredicate<JavaAccess<?>> named(String regex) {
        return DescribedPredicate.describe(
                "the target matches " + regex,
                access -> (access.getTargetOwner().getName() + "." + access.getName()).matches(regex));
    }

    @Test
    void theManualHasEveryStoredFormatAndItsVersion() throws IOException {
        String manual = Files.readString(Path.of("../../docs/formats.md"));
        try (Stream<Path> files = Files.walk(Path.of("../../worker"))) {
            List<String> sources = new ArrayList<>();
            for (Path file : files.filter(path -> path.toString().matches(".*/src/main/.*\\.java"))
                    .toList()) {
                sources.add(Files.readString(file));
            }
            assertThat(Pattern.compile("new StoredFormat\\(\"(.*)\", (\\d+)\\)")
                            .matcher(String.join("", sources))
                            .results())
                    .hasSizeGreaterThan(10)
                    .allSatisfy(format -> assertThat(manual)
                            .containsPattern(Pattern.quote("| " + format.group(1) + " |") + ".*\\| " + format.group(2)
                                    + " \\|"));
        }
    }
}
