/** The aggregates that a config can name. Each gives the same result for any order, split and merge of its events. */
@NullMarked
package io.sessionizer.windows.aggregate;

import org.jspecify.annotations.NullMarked;
