/** CEL expressions over JSON, where a missing field is null and all numbers mix. */
@NullMarked
package io.sessionizer.service.expression;

import org.jspecify.annotations.NullMarked;
