/** A file-backed AMQP server that the Event Hubs client libraries take for the real service. */
@NullMarked
package io.sessionizer.localhub;

import org.jspecify.annotations.NullMarked;
