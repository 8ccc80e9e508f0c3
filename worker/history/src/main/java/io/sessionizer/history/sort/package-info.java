/** Sorting more than memory holds. */
@NullMarked
package io.sessionizer.history.sort;

import org.jspecify.annotations.NullMarked;
