/** Takes a customer out of Redis, snapshots and history. */
@NullMarked
package io.sessionizer.service.erasure;

import org.jspecify.annotations.NullMarked;
