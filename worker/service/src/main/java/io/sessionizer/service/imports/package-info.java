/** Backfills into the pipeline's own history. */
@NullMarked
package io.sessionizer.service.imports;

import org.jspecify.annotations.NullMarked;
