package io.sessionizer.launcher.dev;

import com.sun.net.httpserver.HttpServer;
import io.sessionizer.service.support.SetupException;
import java.io.IOException;
import java.net.BindException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;

/** Answers {@code /healthz} on loopback while the process lives. */
final class HealthServer implements AutoCloseable {
    private final HttpServer server;

    HealthServer(int port) throws IOException {
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 0);
        } catch (BindException e) {
            throw new SetupException("port %d is taken; choose another with --port".formatted(port));
        }
        server.createContext("/healthz", exchange -> {
            exchange.sendResponseHeaders(HttpURLConnection.HTTP_OK, -1);
            exchange.close();
        });
        server.start();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
