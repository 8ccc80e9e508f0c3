/** Benchmarks of whole processes, each checked against the expected sessions. */
@NullMarked
package io.sessionizer.bench;

import org.jspecify.annotations.NullMarked;
