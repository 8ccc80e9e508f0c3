/** What the commands share. */
@NullMarked
package io.sessionizer.launcher.cli;

import org.jspecify.annotations.NullMarked;
