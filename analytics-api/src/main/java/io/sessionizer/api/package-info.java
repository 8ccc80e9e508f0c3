/** The Analytics API: questions about history and about the sessions that are not in it yet. */
@NullMarked
package io.sessionizer.api;

import org.jspecify.annotations.NullMarked;
