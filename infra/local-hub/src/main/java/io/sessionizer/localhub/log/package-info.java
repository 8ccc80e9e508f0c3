/** The events of one partition, in checksummed files that are only ever appended to or deleted. */
@NullMarked
package io.sessionizer.localhub.log;

import org.jspecify.annotations.NullMarked;
