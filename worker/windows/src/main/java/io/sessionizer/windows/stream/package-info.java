/** The Java library: session and tumbling windows over your own events, in memory, starting from {@link Windows}. */
@NullMarked
package io.sessionizer.windows.stream;

import org.jspecify.annotations.NullMarked;
