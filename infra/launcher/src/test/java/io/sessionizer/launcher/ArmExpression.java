package io.sessionizer.launcher;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An ARM template's expression, parsed. {@code a.b} and {@code a[b]} are calls of {@link #MEMBER}. */
sealed interface ArmExpression {
    String MEMBER = "member";

    record Literal(JsonNode value) implements ArmExpression {}

    record Call(String function, List<ArmExpression> arguments) implements ArmExpression {}

    /** Any string of a template: an expression if it is in brackets, unless it starts with two. */
    static ArmExpression of(String text) {
        if (!text.startsWith("[") || !text.endsWith("]")) {
            return new Literal(new TextNode(text));
        }
        return text.startsWith("[[")
                ? new Literal(new TextNode(text.substring(1)))
                : new Parser(text.substring(1)).expression();
    }

    final class Parser {
        private static final Pattern TOKEN = Pattern.compile("'(?:[^']++|'')*+'|-?\\d+|\\w+|\\S");

        private final Matcher tokens;

        private Parser(String text) {
            tokens = TOKEN.matcher(text);
            tokens.find();
        }

        private ArmExpression expression() {
            ArmExpression value = term();
            while (true) {
                if (skip(".")) {
                    value = new Call(MEMBER, List.of(value, new Literal(new TextNode(next()))));
                } else if (skip("[")) {
                    value = new Call(MEMBER, List.of(value, expression()));
                    skip("]");
                } else {
                    return value;
                }
            }
        }

        private ArmExpression term() {
            String token = next();
            if (token.startsWith("'")) {
                return new Literal(
                        new TextNode(token.substring(1, token.length() - 1).replace("''", "'")));
            }
            if (!skip("(")) {
                return new Literal(new IntNode(Integer.parseInt(token)));
            }
            List<ArmExpression> arguments = new ArrayList<>();
            while (!skip(")")) {
                arguments.add(expression());
                skip(",");
            }
            return new Call(token, arguments);
        }

        private boolean skip(String token) {
            return tokens.group().equals(token) && tokens.find();
        }

        private String next() {
            String token = tokens.group();
            tokens.find();
            return token;
        }
    }
}
