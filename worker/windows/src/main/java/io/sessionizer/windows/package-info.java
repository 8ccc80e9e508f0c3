/** What a session is: the rules that group a key's events into windows, with no I/O and no clock. */
@NullMarked
package io.sessionizer.windows;

import org.jspecify.annotations.NullMarked;
