package io.sessionizer.service.support;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A thread that repeats one step until it is closed. A step that fails is logged, and run again after a pause. */
public final class Loop implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Loop.class);

    private static final Duration STOP_TIME = Duration.ofSeconds(10);

    public interface Step {
        void run() throws InterruptedException;
    }

    private final Thread thread;
    private volatile boolean closed;

    private Loop(String name, Step step) {
        thread = new Thread(() -> repeat(name, step), name);
        thread.setDaemon(true);
    }

    /** The step does its own waiting. */
    public static Loop start(String name, Step step) {
        Loop loop = new Loop(name, step);
        loop.thread.start();
        return loop;
    }

    public static Loop every(Duration pause, String name, Step step) {
        return start(name, () -> {
            Thread.sleep(pause.toMillis());
            step.run();
        });
    }

    private void repeat(String name, Step step) {
        while (!closed) {
            try {
                Retries.run(name, () -> !closed, step);
            } catch (InterruptedException e) {
                return;
            } catch (VirtualMachineError | LinkageError e) {
                // A worker that lived on would keep its partitions and never move them.
                LOG.error("{} cannot go on, so the process stops: {}", name, e.toString());
                Runtime.getRuntime().halt(1);
            }
        }
    }

    /** Interrupts the step, which is as safe as a crash, and waits for it. */
    @Override
    public void close() {
        closed = true;
        thread.interrupt();
        Uninterruptibles.joinUninterruptibly(thread, STOP_TIME);
    }
}
