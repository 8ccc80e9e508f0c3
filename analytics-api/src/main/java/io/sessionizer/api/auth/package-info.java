/** Who may call the API, and for what. */
@NullMarked
package io.sessionizer.api.auth;

import org.jspecify.annotations.NullMarked;
