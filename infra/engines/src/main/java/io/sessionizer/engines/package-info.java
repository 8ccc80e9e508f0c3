/** Runs the manual's recipes for other engines against a real pipeline, and compares their rows with the API's. */
@NullMarked
package io.sessionizer.engines;

import org.jspecify.annotations.NullMarked;
