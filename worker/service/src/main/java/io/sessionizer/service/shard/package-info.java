/** Sessionize: a deterministic function of one shard's log. */
@NullMarked
package io.sessionizer.service.shard;

import org.jspecify.annotations.NullMarked;
