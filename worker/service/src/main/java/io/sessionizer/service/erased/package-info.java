/** Who has been erased, and which events and rows are theirs. */
@NullMarked
package io.sessionizer.service.erased;

import org.jspecify.annotations.NullMarked;
