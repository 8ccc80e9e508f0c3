/** The compact binary form that state, packs and staged rows share. */
@NullMarked
package io.sessionizer.windows.bytes;

import org.jspecify.annotations.NullMarked;
