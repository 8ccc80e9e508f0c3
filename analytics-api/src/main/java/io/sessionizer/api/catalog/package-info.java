/** History as a read-only Iceberg REST catalog, by which other engines find each table's current version. */
@NullMarked
package io.sessionizer.api.catalog;

import org.jspecify.annotations.NullMarked;
