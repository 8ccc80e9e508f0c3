package io.sessionizer.launcher.telemetry;

import ch.qos.logback.classic.LoggerContext;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.instrumentation.logback.appender.v1_0.OpenTelemetryAppender;
import org.slf4j.LoggerFactory;

/** Sends our own log records to OpenTelemetry as well as to stderr. */
final class LogBridge {
    private LogBridge() {}

    static void install(OpenTelemetry telemetry) {
        LoggerContext logback = (LoggerContext) LoggerFactory.getILoggerFactory();
        OpenTelemetryAppender appender = new OpenTelemetryAppender();
        appender.setContext(logback);
        appender.setOpenTelemetry(telemetry);
        appender.start();
        logback.getLogger("io.sessionizer").addAppender(appender);
    }
}
