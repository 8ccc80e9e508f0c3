/** The HTTP server: routes, replies and errors. */
@NullMarked
package io.sessionizer.api.http;

import org.jspecify.annotations.NullMarked;
