/** Reads users' files, and publishes events to the input hub. */
@NullMarked
package io.sessionizer.service.ingest;

import org.jspecify.annotations.NullMarked;
