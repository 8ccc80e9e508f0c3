/** Finds, fetches and runs the programs that a laptop needs, such as redis-server. */
@NullMarked
package io.sessionizer.localtools;

import org.jspecify.annotations.NullMarked;
