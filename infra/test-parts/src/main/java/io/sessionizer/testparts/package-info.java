/** Real servers and clients for the tests of other modules. */
@NullMarked
package io.sessionizer.testparts;

import org.jspecify.annotations.NullMarked;
