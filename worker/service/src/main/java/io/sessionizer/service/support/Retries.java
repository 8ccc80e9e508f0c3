package io.sessionizer.service.support;

import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a step again after each failure, with growing pauses. The same failure is logged once. */
public final class Retries {
    private static final Logger LOG = LoggerFactory.getLogger(Retries.class);
    private static final long FIRST_PAUSE_MILLIS = 100;
    private static final long LONGEST_PAUSE_MILLIS = 3_000;

    private Retries() {}

    /** Returns once the step has succeeded, or is no longer wanted. */
    public static void run(String name, BooleanSupplier wanted, Loop.Step step) throws InterruptedException {
        String lastFailure = "";
        for (long pause = FIRST_PAUSE_MILLIS;
                wanted.getAsBoolean();
                pause = Math.min(pause * 2, LONGEST_PAUSE_MILLIS)) {
            try {
                step.run();
                return;
            } catch (RuntimeException e) {
                if (!wanted.getAsBoolean()) {
                    return;
                }
                String failure = Failures.describe(e);
                if (!failure.equals(lastFailure)) {
                    LOG.warn("{} failed and will try again: {}", name, failure);
                    LOG.debug("The failure in full", e);
                }
                lastFailure = failure;
                Thread.sleep(pause);
            }
        }
    }
}
