/** The worker, which routes, sessionizes and lands. */
@NullMarked
package io.sessionizer.service;

import org.jspecify.annotations.NullMarked;
