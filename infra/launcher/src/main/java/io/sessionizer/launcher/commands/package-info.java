/** One class for each command but dev. */
@NullMarked
package io.sessionizer.launcher.commands;

import org.jspecify.annotations.NullMarked;
