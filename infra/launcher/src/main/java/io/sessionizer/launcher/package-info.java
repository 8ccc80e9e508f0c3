/** The sessionizer executable. */
@NullMarked
package io.sessionizer.launcher;

import org.jspecify.annotations.NullMarked;
