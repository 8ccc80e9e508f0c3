package io.sessionizer.flink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.NumberInput;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/** Reads the fields that Sessionizer's default config reads, under the same names, and skips the others. */
final class ClickParser {
    static final JsonFactory JSON = new JsonFactory();

    private static final int SECONDS_END = "2026-08-01T00:00:00".length();
    private static final int MILLIS_END = "2026-08-01T00:00:00.000".length();

    private ClickParser() {}

    static Click parse(byte[] json) throws IOException {
        try (JsonParser parser = JSON.createParser(json)) {
            return requireNonNull(next(parser));
        }
    }

    /** The next object, or null at the end of the input. */
    static @Nullable Click next(JsonParser parser) throws IOException {
        if (parser.nextToken() == null) {
            return null;
        }
        Click click = new Click();
        String event = "";
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            JsonToken value = parser.nextToken();
            switch (name) {
                case "message_id", "messageId" -> click.messageId = text(parser);
                case "user_id", "userId" -> click.userId = text(parser);
                case "anonymous_id", "anonymousId" -> click.anonymousId = text(parser);
                case "channel" -> click.channel = text(parser);
                case "event" -> event = parser.getText();
                case "type" -> event = event.isEmpty() ? parser.getText() : event;
                case "timestamp" -> click.timestamp = millis(parser);
                case "properties" -> readProperties(parser, click);
                case "context" -> readContext(parser, click);
                default -> {
                    if (value.isStructStart()) {
                        parser.skipChildren();
                    }
                }
            }
        }
        click.event = event.getBytes(UTF_8);
        click.pageView = event.equals("page_view") || event.equals("page") || event.equals("screen");
        if (!event.equals("purchase") && !event.equals("Order Completed")) {
            click.revenue = 0;
        }
        if (!click.pageView) {
            click.url = null;
            click.referrer = null;
        }
        return click;
    }

    private static void readProperties(JsonParser parser, Click click) throws IOException {
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            parser.nextToken();
            switch (name) {
                case "url" -> click.url = text(parser);
                case "referrer" -> click.referrer = text(parser);
                case "campaign", "utm_campaign" -> click.campaign = text(parser);
                case "revenue" ->
                    click.revenue = parser.getDecimalValue()
                            .movePointRight(Click.REVENUE_SCALE)
                            .longValue();
                default -> parser.skipChildren();
            }
        }
    }

    /** Segment's spellings, which give way to {@code properties}. */
    private static void readContext(JsonParser parser, Click click) throws IOException {
        for (String part = parser.nextFieldName(); part != null; part = parser.nextFieldName()) {
            parser.nextToken();
            if (!part.equals("page") && !part.equals("campaign")) {
                parser.skipChildren();
                continue;
            }
            for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                parser.nextToken();
                if (click.url == null && name.equals("url")) {
                    click.url = text(parser);
                } else if (click.referrer == null && name.equals("referrer")) {
                    click.referrer = text(parser);
                } else if (click.campaign == null && name.equals("name") && part.equals("campaign")) {
                    click.campaign = text(parser);
                } else {
                    parser.skipChildren();
                }
            }
        }
    }

    private static byte @Nullable [] text(JsonParser parser) throws IOException {
        return parser.hasToken(JsonToken.VALUE_NULL) ? null : parser.getText().getBytes(UTF_8);
    }

    /** The two usual forms are read directly, because {@link Instant#parse} would cost as much as the rest. */
    private static long millis(JsonParser parser) throws IOException {
        char[] text = parser.getTextCharacters();
        int at = parser.getTextOffset();
        int zone = parser.getTextLength() - 1;
        if ((zone != SECONDS_END && zone != MILLIS_END) || text[at + zone] != 'Z') {
            return Instant.parse(parser.getText()).toEpochMilli();
        }
        long day = LocalDate.of(digits(text, at, 4), digits(text, at + 5, 2), digits(text, at + 8, 2))
                .toEpochDay();
        long minute = (day * 24 + digits(text, at + 11, 2)) * 60 + digits(text, at + 14, 2);
        return (minute * 60 + digits(text, at + 17, 2)) * 1000 + (zone == MILLIS_END ? digits(text, at + 20, 3) : 0);
    }

    private static int digits(char[] text, int from, int count) {
        return NumberInput.parseInt(text, from, count);
    }
}
