package io.sessionizer.launcher.cli;

import io.sessionizer.service.support.Failures;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CountDownLatch;
import org.slf4j.LoggerFactory;

/** What a long-running command has opened. It is closed in reverse, on a failure, Ctrl-C or SIGTERM. */
public final class Lifetime implements AutoCloseable {
    private final Deque<AutoCloseable> opened = new ConcurrentLinkedDeque<>();

    public Lifetime() {
        Runtime.getRuntime().addShutdownHook(new Thread(this::close, "stop"));
    }

    public <T extends AutoCloseable> T keep(T part) {
        opened.push(part);
        return part;
    }

    public void awaitSignal() throws InterruptedException {
        new CountDownLatch(1).await();
    }

    @Override
    public synchronized void close() {
        for (AutoCloseable part = opened.poll(); part != null; part = opened.poll()) {
            try {
                part.close();
            } catch (Exception e) {
                LoggerFactory.getLogger(Lifetime.class)
                        .warn("Could not stop cleanly, which loses nothing: {}", Failures.describe(e));
            }
        }
    }
}
