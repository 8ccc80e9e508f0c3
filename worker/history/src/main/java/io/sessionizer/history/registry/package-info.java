/** Small named text values with compare-and-swap, in Table storage or in a folder. */
@NullMarked
package io.sessionizer.history.registry;

import org.jspecify.annotations.NullMarked;
