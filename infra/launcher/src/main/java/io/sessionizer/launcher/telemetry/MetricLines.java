package io.sessionizer.launcher.telemetry;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.opentelemetry.sdk.common.CompletableResultCode;
import io.opentelemetry.sdk.metrics.InstrumentType;
import io.opentelemetry.sdk.metrics.data.AggregationTemporality;
import io.opentelemetry.sdk.metrics.data.LongPointData;
import io.opentelemetry.sdk.metrics.data.MetricData;
import io.opentelemetry.sdk.metrics.export.MetricExporter;
import java.io.PrintStream;
import java.util.Collection;

/** Prints each of our metrics' points as a line of JSON, for a platform that collects logs and no metrics. */
record MetricLines(PrintStream out) implements MetricExporter {
    @Override
    public CompletableResultCode export(Collection<MetricData> metrics) {
        metrics.stream()
                .filter(metric -> metric.getName().startsWith("sessionizer."))
                .forEach(metric -> metric.getData().getPoints().forEach(point -> {
                    ObjectNode line = JsonNodeFactory.instance
                            .objectNode()
                            .put("metric", metric.getName())
                            .put("value", ((LongPointData) point).getValue());
                    ObjectNode attributes = line.putObject("attributes");
                    point.getAttributes().forEach((key, value) -> attributes.put(key.getKey(), value.toString()));
                    out.println(line);
                }));
        return flush();
    }

    @Override
    public AggregationTemporality getAggregationTemporality(InstrumentType type) {
        return AggregationTemporality.CUMULATIVE;
    }

    @Override
    public CompletableResultCode flush() {
        out.flush();
        return CompletableResultCode.ofSuccess();
    }

    @Override
    public CompletableResultCode shutdown() {
        return flush();
    }
}
