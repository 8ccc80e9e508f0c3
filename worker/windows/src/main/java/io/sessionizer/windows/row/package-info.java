/** The typed columns that a row of results is made of. */
@NullMarked
package io.sessionizer.windows.row;

import org.jspecify.annotations.NullMarked;
