/** The output hub, for many clients that each keep their own place in it. */
@NullMarked
package io.sessionizer.api.stream;

import org.jspecify.annotations.NullMarked;
