/** Sessions on Flink, written for speed, for the benchmarks to compare with. */
@NullMarked
package io.sessionizer.flink;

import org.jspecify.annotations.NullMarked;
