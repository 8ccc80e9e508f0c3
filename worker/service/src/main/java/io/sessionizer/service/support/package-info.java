/** Threads and errors that every stage uses. */
@NullMarked
package io.sessionizer.service.support;

import org.jspecify.annotations.NullMarked;
