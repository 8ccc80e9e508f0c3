/** Metrics, traces, logs and probes. */
@NullMarked
package io.sessionizer.launcher.telemetry;

import org.jspecify.annotations.NullMarked;
