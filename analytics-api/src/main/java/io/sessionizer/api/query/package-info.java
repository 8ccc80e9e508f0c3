/** The API's questions, as SQL. */
@NullMarked
package io.sessionizer.api.query;

import org.jspecify.annotations.NullMarked;
