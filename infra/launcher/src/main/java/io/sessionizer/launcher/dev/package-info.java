/** The whole pipeline on one machine. */
@NullMarked
package io.sessionizer.launcher.dev;

import org.jspecify.annotations.NullMarked;
