/** Sends each input event to the shards of its keys. */
@NullMarked
package io.sessionizer.service.route;

import org.jspecify.annotations.NullMarked;
