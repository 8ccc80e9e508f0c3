/** Reading and writing Event Hubs through the Azure SDK. */
@NullMarked
package io.sessionizer.service.hub;

import org.jspecify.annotations.NullMarked;
