/** Jobs that change what history already holds. */
@NullMarked
package io.sessionizer.service.upkeep;

import org.jspecify.annotations.NullMarked;
