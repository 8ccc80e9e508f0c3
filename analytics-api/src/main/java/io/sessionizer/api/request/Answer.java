package io.sessionizer.api.request;

import io.sessionizer.windows.row.Column;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Rows with named columns. Their values are those of a row of history, which {@code RowJson} writes.
 *
 * @param meta texts, numbers, booleans and nulls
 */
public record Answer(
        List<Column> columns,
        List<@Nullable Object[]> rows,
        @Nullable String nextCursor,
        Map<String, @Nullable Object> meta) {}
