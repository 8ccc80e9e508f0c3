/** What a question and its answer are, apart from HTTP. */
@NullMarked
package io.sessionizer.api.request;

import org.jspecify.annotations.NullMarked;
