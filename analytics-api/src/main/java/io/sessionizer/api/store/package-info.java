/** Where answers come from: history's files and the sessions that they lack, both in DuckDB. */
@NullMarked
package io.sessionizer.api.store;

import org.jspecify.annotations.NullMarked;
