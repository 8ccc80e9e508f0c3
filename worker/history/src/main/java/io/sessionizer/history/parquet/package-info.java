/** Turns rows into Parquet files, one day to a file, in bounded memory. */
@NullMarked
package io.sessionizer.history.parquet;

import org.jspecify.annotations.NullMarked;
