/** Iceberg tables that take each shard's rows exactly once. */
@NullMarked
package io.sessionizer.history;

import org.jspecify.annotations.NullMarked;
