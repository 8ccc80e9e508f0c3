/** Turns a file of any supported format into JSON events. */
@NullMarked
package io.sessionizer.service.files;

import org.jspecify.annotations.NullMarked;
