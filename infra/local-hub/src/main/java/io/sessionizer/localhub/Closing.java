package io.sessionizer.localhub;

import java.io.Closeable;
import java.io.IOException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Closes things where one failure must not keep the rest open. */
final class Closing {
    private static final Logger LOG = LoggerFactory.getLogger(Closing.class);

    private Closing() {}

    static void orLog(Closeable resource) {
        try {
            resource.close();
        } catch (IOException e) {
            LOG.error("Could not close a file or socket of the local hub", e);
        }
    }
}
