/** Local files that survive a power cut. */
@NullMarked
package io.sessionizer.history.disk;

import org.jspecify.annotations.NullMarked;
