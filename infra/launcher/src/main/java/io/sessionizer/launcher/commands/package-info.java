/** One class for each command that talks to a pipeline. */
@NullMarked
package io.sessionizer.launcher.commands;

import org.jspecify.annotations.NullMarked;
