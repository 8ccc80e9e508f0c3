/** Keeps tables small and quick, beside running writers and readers. */
@NullMarked
package io.sessionizer.history.upkeep;

import org.jspecify.annotations.NullMarked;
