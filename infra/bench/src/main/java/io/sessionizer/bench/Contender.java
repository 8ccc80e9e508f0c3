package io.sessionizer.bench;

import java.io.IOException;

/** One way to do a job. */
record Contender(String name, Run run) {
    static final String SESSIONIZER = "sessionizer";

    /** Does the job from nothing, and fails unless it gave the expected sessions. */
    interface Run {
        Result once() throws IOException, InterruptedException;
    }

    /** @param fingerprint of what else it gave, on which all contenders must agree */
    record Result(Measured measured, String fingerprint) {}
}
