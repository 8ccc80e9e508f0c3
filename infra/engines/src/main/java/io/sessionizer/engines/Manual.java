package io.sessionizer.engines;

import com.google.common.base.Preconditions;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The page of recipes, where a comment names each snippet that is run. */
record Manual(String page, String apiUrl) {
    private static final String PRINTED_URL = "http://127.0.0.1:8080";

    /** As printed, but for the API's port. */
    String snippet(String name) {
        Matcher block = Pattern.compile("<!-- " + name + " -->\n```\\w+\n(.*?)```", Pattern.DOTALL)
                .matcher(page);
        Preconditions.checkArgument(block.find(), "The manual has no snippet named %s", name);
        return block.group(1).replace(PRINTED_URL, apiUrl);
    }
}
