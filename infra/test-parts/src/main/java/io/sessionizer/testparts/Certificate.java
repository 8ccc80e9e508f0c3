package io.sessionizer.testparts;

import io.sessionizer.localtools.ChildProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.time.Duration;
import java.util.Base64;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** A self-signed certificate for 127.0.0.1, as PEM files for servers and as a trust store for JVMs. */
public record Certificate(Path certificate, Path key, Path trustStore) {
    private static final String PASSWORD = "loopback";

    public static Certificate create(Path folder) throws IOException, GeneralSecurityException {
        Certificate made = new Certificate(
                folder.resolve("certificate.pem"), folder.resolve("key.pem"), folder.resolve("trust.p12"));
        ChildProcess.run(
                new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "keytool")
                                .toString(),
                        "-genkeypair",
                        "-alias",
                        "local",
                        "-keyalg",
                        "RSA",
                        "-dname",
                        "CN=127.0.0.1",
                        "-ext",
                        "san=ip:127.0.0.1",
                        "-keystore",
                        made.trustStore.toString(),
                        "-storepass",
                        PASSWORD),
                folder.resolve("keytool.log"),
                Duration.ofMinutes(1));
        KeyStore store = made.load();
        writePem(made.certificate, "CERTIFICATE", store.getCertificate("local").getEncoded());
        writePem(
                made.key,
                "PRIVATE KEY",
                store.getKey("local", PASSWORD.toCharArray()).getEncoded());
        return made;
    }

    /** The flags with which a JVM trusts this certificate and no other. */
    public String javaOptions() {
        return "-Djavax.net.ssl.trustStore=" + trustStore + " -Djavax.net.ssl.trustStorePassword=" + PASSWORD;
    }

    public SSLContext trusting() throws IOException, GeneralSecurityException {
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(load());
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, trust.getTrustManagers(), null);
        return context;
    }

    private KeyStore load() throws IOException, GeneralSecurityException {
        return KeyStore.getInstance(trustStore.toFile(), PASSWORD.toCharArray());
    }

    private static void writePem(Path file, String kind, byte[] content) throws IOException {
        Files.writeString(
                file,
                "-----BEGIN %s-----\n%s\n-----END %1$s-----\n"
                        .formatted(kind, Base64.getMimeEncoder().encodeToString(content)));
    }
}
