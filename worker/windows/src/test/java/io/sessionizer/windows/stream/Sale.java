package io.sessionizer.windows.stream;

import io.sessionizer.windows.Codec;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

record Sale(String shop, long second, long amount) {
    static final Duration TIMEOUT = Duration.ofSeconds(100);
    static final Codec<Sale> CODEC = Codecs.text(sale -> sale.shop + "," + sale.second + "," + sale.amount, text -> {
        String[] parts = text.split(",", -1);
        return new Sale(parts[0], Long.parseLong(parts[1]), Long.parseLong(parts[2]));
    });

    static Windows<Sale, List<Sale>> sessions() {
        return Windows.of(Sale.class)
                .keyBy(Sale::shop)
                .timestamp(sale -> at(sale.second))
                .sessions(TIMEOUT);
    }

    static Instant at(long second) {
        return Instant.ofEpochSecond(second);
    }
}
