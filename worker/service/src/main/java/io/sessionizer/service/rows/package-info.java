/** The rows that go to history, and the messages that go to the output hubs. */
@NullMarked
package io.sessionizer.service.rows;

import org.jspecify.annotations.NullMarked;
