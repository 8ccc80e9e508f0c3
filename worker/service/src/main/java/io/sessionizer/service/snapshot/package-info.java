/** Copies of a shard's state in blob storage, from which an emptied Redis is filled again. */
@NullMarked
package io.sessionizer.service.snapshot;

import org.jspecify.annotations.NullMarked;
